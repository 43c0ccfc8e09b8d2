package outcome

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// A risk set from which wrong links have been taken is a difference of two sums, and late in the follow-up it is
// mostly noise. It is used while it is clearErrors standard errors above 0, and is undefined below leastErrors.
const clearErrors, leastErrors = 3, 1

// cox is the proportional hazards model, with Efron's method for ties.
type cox struct{}

// working is the log of each row's cumulative hazard in the whole file, with a draw of what a censored row has yet
// to meet. Its sign is turned so that it rises with the risk.
func (cox) working(r response, rng *rand.Rand) []float64 {
	line := newTimeline(asLinked(nil, rows.Ones(len(r.y))), r)
	hazards := make([]float64, len(line.times))
	atRisk, hazard := len(r.y), 0.0
	for g, own := range line.pairsAt {
		hazard += float64(line.ties[g]) / float64(atRisk)
		hazards[g] = hazard
		atRisk -= len(own)
	}
	logs := make([]float64, len(r.y))
	for i, g := range line.timeOf {
		logs[i] = -math.Log(hazards[g] + (1-r.event[i])*rng.ExpFloat64())
	}
	return logs
}

// maximise censors the follow-up where the risk sets stop being clear, which depends on the coefficients.
func (cox) maximise(p *pairs, r response, start []float64) *maximum {
	if start == nil {
		start = make([]float64, p.layers[0].RawMatrix().Cols)
	}
	line := newTimeline(p, r)
	line.shorten(p.predictors(start, r.offset))
	fit := climb(p, r, start, line.differentiate)
	for line.shorten(fit.linear) {
		fit = climb(p, r, fit.coefficients, line.differentiate)
	}
	// Only differences between rows count, so a row's leverage is measured from the middle.
	fit.own = rows.Centred(fit.own)
	if lost := sum(line.ties[line.end:]); lost > 0 {
		const note = "the last %d of %d events count as censored: from the time %.4g on, too few rows are at risk " +
			"to be corrected for wrong links"
		fit.notes = []string{fmt.Sprintf(note, lost, sum(line.ties), line.times[line.end])}
	}
	return fit
}

func (cox) classical(fit *maximum) (*mat.Dense, float64) { return fit.inverse, 0 }

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// timeline has the pairs by the distinct times of their responses, in rising order.
type timeline struct {
	*pairs
	response
	times   []float64
	pairsAt [][]int
	// ties counts the file's events at each time, and timeOf has the number of each row's time.
	ties, timeOf []int
	// end is the number of the first time at which no event is used.
	end int
}

func newTimeline(p *pairs, r response) *timeline {
	line := &timeline{pairs: p, response: r, times: slices.Compact(slices.Sorted(slices.Values(r.y)))}
	line.end = len(line.times)
	line.pairsAt, line.ties = make([][]int, line.end), make([]int, line.end)
	for i, time := range r.y {
		g, _ := slices.BinarySearch(line.times, time)
		line.timeOf = append(line.timeOf, g)
		if r.event[i] == 1 && p.weights[i] > 0 {
			line.ties[g]++
		}
	}
	for pair, partner := range p.partners {
		g := line.timeOf[partner]
		line.pairsAt[g] = append(line.pairsAt[g], pair)
	}
	return line
}

func (line *timeline) isEvent(row int) bool {
	g := line.timeOf[row]
	return line.event[row] == 1 && g < line.end && line.ties[g] > 0
}

// risks has each pair's relative risk, as a share of the largest so that none overflows.
func risks(linear []float64) (risks []float64, shift float64) {
	risks, shift = make([]float64, len(linear)), floats.Max(linear)
	for pair, v := range linear {
		risks[pair] = math.Exp(v - shift)
	}
	return risks, shift
}

// firstUnclear is the number of the first time at which the risk set is within so many standard errors of 0, or
// else the end. The variance is that of the wrong links' risks, which the pairs of negative weight estimate.
func (line *timeline) firstUnclear(risks []float64, errors float64) int {
	first := line.end
	var total, variance float64
	for g, own := range slices.Backward(line.pairsAt) {
		for _, pair := range own {
			total += line.weights[pair] * risks[pair]
			sampled := line.weights[pair%line.rows()]
			variance += max(-line.weights[pair], 0) * sampled * risks[pair] * risks[pair]
		}
		if g < first && line.ties[g] > 0 && !(total > errors*math.Sqrt(variance)) {
			first = g
		}
	}
	return first
}

// shorten reports whether it has moved the end.
func (line *timeline) shorten(linear []float64) bool {
	own, _ := risks(linear)
	before := line.end
	line.end = line.firstUnclear(own, clearErrors)
	return line.end < before
}

// differentiate takes each event against its risk set, going back in time, and then sums the hazard going forward.
func (line *timeline) differentiate(linear []float64) derivatives {
	own, shift := risks(linear)
	d := derivatives{residuals: make([]float64, len(linear)), curvatures: make([]float64, len(linear))}
	d.means = newRiskMeans(line, shift)
	q := line.layers[0].RawMatrix().Cols
	// Each sum has the weighted risks in its last place, after their products with the regressors.
	atRisk, tied := make([]float64, q+1), make([]float64, q+1)
	for g, pairs := range slices.Backward(line.pairsAt) {
		clear(tied)
		var weight float64
		for _, pair := range pairs {
			risk, x := line.weights[pair]*own[pair], line.regressors(pair)
			floats.AddScaled(atRisk[:q], risk, x)
			atRisk[q] += risk
			if line.isEvent(line.partners[pair]) {
				floats.AddScaled(tied[:q], risk, x)
				tied[q] += risk
				weight += line.weights[pair]
				d.value += line.weights[pair] * (linear[pair] - shift)
			}
		}
		if g < line.end {
			d.value -= d.means.addEvents(g, weight, atRisk, tied)
		}
	}
	d.means.accumulate()
	for pair, partner := range line.partners {
		d.curvatures[pair] = own[pair] * d.means.hazardOf(partner)[q]
		d.residuals[pair] = -d.curvatures[pair]
		if line.isEvent(partner) {
			d.residuals[pair]++
		}
	}
	if line.firstUnclear(own, leastErrors) < line.end {
		d.value = math.NaN()
	}
	return d
}
