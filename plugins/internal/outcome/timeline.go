package outcome

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A risk set from which wrong links have been taken is a difference of two sums, and late in the follow-up it is
// mostly noise. It is used while it is clearErrors standard errors above 0, and is undefined below leastErrors.
const clearErrors, leastErrors = 3, 1

// timeline has a Cox model's pairs by the distinct times of their responses, in rising order.
type timeline struct {
	*pairs
	response
	times   []float64
	termsAt [][]term
	// ties counts the file's events at each time, and timeOf has the number of each row's time.
	ties, timeOf []int
	// end is the number of the first time at which no event is used.
	end int
}

// term keeps a pair's numbers together, since a long file's are otherwise far apart in memory.
type term struct {
	pair int
	// A pair of negative weight adds noise·risk² to the variance of the wrong links' risks.
	weight, noise float64
	// risk is a share of the largest, so that none overflows.
	risk, logRisk float64
	event         bool
}

func newTimeline(p *pairs, r response) *timeline {
	line := &timeline{pairs: p, response: r, times: slices.Compact(slices.Sorted(slices.Values(r.y)))}
	line.end = len(line.times)
	line.termsAt, line.ties = make([][]term, line.end), make([]int, line.end)
	for i, time := range r.y {
		g, _ := slices.BinarySearch(line.times, time)
		line.timeOf = append(line.timeOf, g)
		if r.event[i] == 1 && p.weights[i] > 0 {
			line.ties[g]++
		}
	}
	counts := make([]int, line.end)
	for _, partner := range p.partners {
		counts[line.timeOf[partner]]++
	}
	room := make([]term, len(p.partners))
	for g, count := range counts {
		line.termsAt[g], room = room[:0:count], room[count:]
	}
	for pair, partner := range p.partners {
		g := line.timeOf[partner]
		noise := max(-p.weights[pair], 0) * p.weights[pair%len(r.y)]
		own := term{pair: pair, weight: p.weights[pair], noise: noise, event: line.isEvent(partner)}
		line.termsAt[g] = append(line.termsAt[g], own)
	}
	return line
}

func (line *timeline) isEvent(row int) bool {
	g := line.timeOf[row]
	return line.event[row] == 1 && g < line.end && line.ties[g] > 0
}

// setRisks returns the log of the largest.
func (line *timeline) setRisks(linear []float64) (shift float64) {
	shift = floats.Max(linear)
	for _, terms := range line.termsAt {
		for k := range terms {
			terms[k].logRisk = linear[terms[k].pair] - shift
			terms[k].risk = math.Exp(terms[k].logRisk)
		}
	}
	return shift
}

// firstUnclear is the number of the first time at which the risk set is within so many standard errors of 0, or
// else the end.
func (line *timeline) firstUnclear(errors float64) int {
	first := line.end
	var total, variance float64
	for g, terms := range slices.Backward(line.termsAt) {
		for _, t := range terms {
			total += t.weight * t.risk
			variance += t.noise * t.risk * t.risk
		}
		if g < first && line.ties[g] > 0 && !(total > errors*math.Sqrt(variance)) {
			first = g
		}
	}
	return first
}

// shorten goes by the latest risks, and reports whether it has moved the end.
func (line *timeline) shorten() bool {
	before := line.end
	line.end = line.firstUnclear(clearErrors)
	return line.end < before
}

// differentiate takes each event against its risk set, going back in time, and then sums the hazard going forward.
func (line *timeline) differentiate(linear []float64) derivatives {
	shift := line.setRisks(linear)
	d := derivatives{residuals: make([]float64, len(linear)), curvatures: make([]float64, len(linear))}
	d.means = newRiskMeans(line, shift)
	q := line.layers[0].RawMatrix().Cols
	// Each sum has the weighted risks in its last place, after their products with the regressors.
	atRisk, tied := make([]float64, q+1), make([]float64, q+1)
	for g, terms := range slices.Backward(line.termsAt) {
		clear(tied)
		var weight float64
		for _, t := range terms {
			x := line.regressors(t.pair)
			addWithTotal(atRisk, t.weight*t.risk, x)
			if t.event && g < line.end {
				addWithTotal(tied, t.weight*t.risk, x)
				weight += t.weight
				d.value += t.weight * t.logRisk
			}
		}
		if g < line.end {
			d.value -= d.means.addEvents(g, weight, atRisk, tied)
		}
	}
	d.means.accumulate()
	for g, terms := range line.termsAt {
		for _, t := range terms {
			events, hazard := 0.0, d.means.ofCensored.At(g, q)
			if t.event && g < line.end {
				events, hazard = 1, d.means.ofEvents.At(g, q)
			}
			d.residuals[t.pair], d.curvatures[t.pair] = events-t.risk*hazard, t.risk*hazard
		}
	}
	if line.firstUnclear(leastErrors) < line.end {
		d.value = math.NaN()
	}
	return d
}
