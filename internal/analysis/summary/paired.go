package summary

import (
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Difference is an estimator's metric minus its rival's, over their common trials.
type Difference struct {
	Metric *metric.Metric
	Value
	// HolmP is P corrected over every test of this metric in the report.
	P, HolmP float64
}

// differences leaves out metrics that one side does not measure. Times come from
// timed, and only where the rival's are from the same machine.
func differences(
	metrics []*metric.Metric, s record.Series, timed []record.Outcome, rival record.Series,
) (all []Difference) {
	for _, m := range metrics {
		if !s.Measures(m) || !rival.Measures(m) {
			continue
		}
		outcomes := s.For(m)
		if m.Timed {
			outcomes = timed
		}
		if gaps := pairedGaps(m, outcomes, rival.For(m)); len(gaps) > 0 {
			all = append(all, difference(m, gaps))
		}
	}
	return all
}

// pairedGaps has own minus rival for each trial in which both have a value that can be compared.
func pairedGaps(m *metric.Metric, own, rival []record.Outcome) (gaps []float64) {
	for a, b := range record.Pairs(own, rival) {
		gap := a.Value(m) - b.Value(m)
		if !math.IsNaN(gap) && (!m.Timed || a.Machine == b.Machine) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

func difference(m *metric.Metric, gaps []float64) Difference {
	if m.Summary == metric.Median && !m.Timed {
		return Difference{Metric: m, Value: median(gaps), P: stats.SignTest(countSigns(gaps))}
	}
	if m.Summary != metric.Share {
		interval := stats.Mean(gaps, Alpha).Clamp(-m.Width(), m.Width())
		return Difference{Metric: m, Value: newValue(Measured, interval, gaps), P: stats.TTest(gaps)}
	}
	onlyOwn, onlyRival := countSigns(gaps)
	interval := stats.PairedShares(onlyOwn, onlyRival, len(gaps), Alpha)
	return Difference{Metric: m, Value: newValue(Measured, interval, gaps), P: stats.SignTest(onlyOwn, onlyRival)}
}

// correct applies Holm's method to each metric's tests.
func (r *Report) correct() {
	families := map[*metric.Metric][]*Difference{}
	for _, row := range r.Rows() {
		for i, d := range row.Differences {
			families[d.Metric] = append(families[d.Metric], &row.Differences[i])
		}
	}
	if slices.ContainsFunc(r.Metrics, func(m *metric.Metric) bool { return !m.Timed && len(families[m]) > 1 }) {
		const note = "Holm p is corrected over all of a metric's comparisons in this report; the intervals are not."
		r.Notes = append(r.Notes, note)
	}
	for _, family := range families {
		pValues := make([]float64, len(family))
		for i, d := range family {
			pValues[i] = d.P
		}
		for i, p := range stats.Holm(pValues) {
			family[i].HolmP = p
		}
	}
}
