package outcome

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// cox is the proportional hazards model, with Efron's method for ties.
type cox struct{}

// working is the log of each row's cumulative hazard in the whole file, with a draw of what a censored row has yet
// to meet. Its sign is turned so that it rises with the risk.
func (cox) working(r response, rng *rand.Rand) []float64 {
	line := newTimeline(asLinked(nil, rows.Ones(len(r.y))), r)
	hazards := make([]float64, len(line.times))
	atRisk, hazard := len(r.y), 0.0
	for g, own := range line.termsAt {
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
	line.setRisks(p.predictors(start, r.offset))
	line.shorten()
	fit := climb(p, r, start, likelihood{differentiate: line.differentiate, narrow: line.shorten})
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
