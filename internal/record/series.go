package record

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

// Series is one estimator's outcomes in one cell.
type Series struct {
	Source
	plugin.Estimator
	// Outcomes are in order of trial, one for each. They may be shared: do not change them.
	Outcomes []Outcome
	// Extra describes the metrics of the outcomes that are not in the table.
	Extra []*metric.Metric
	// Missing counts the trials that were asked for and have no record.
	Missing int
	// Skipped means that trials were left out after repeated time-outs.
	Skipped bool
	// Searched means that a threshold search chose how many trials there are, by their results.
	Searched bool
}

// Key identifies the series.
func (s Series) Key() Key { return Key{s.Source, s.Identity} }

// Count returns the number of outcomes with this status.
func (s Series) Count(status Status) (count int) {
	for _, o := range s.Outcomes {
		if o.Status == status {
			count++
		}
	}
	return count
}

// Measures reports whether the metric means anything for the series. It does not
// if the estimator was told the answer, or answered without ever giving that part.
func (s Series) Measures(m *metric.Metric) bool {
	if m.GivenTo(s.Estimator) {
		return false
	}
	return s.Count(Failed) == len(s.Outcomes) ||
		slices.ContainsFunc(s.Outcomes, func(o Outcome) bool { return !math.IsNaN(o.Values.Get(m)) })
}

// Metrics lists the table's metrics, and then the series' extra ones.
func Metrics(series []Series) []*metric.Metric {
	metrics := slices.Clone(metric.Table)
	for _, s := range series {
		for _, m := range s.Extra {
			if metric.Find(metrics, m.Name) == nil {
				metrics = append(metrics, m)
			}
		}
	}
	return metrics
}

// First returns the first outcome with this status, or nil.
func (s Series) First(status Status) *Outcome {
	i := slices.IndexFunc(s.Outcomes, func(o Outcome) bool { return o.Status == status })
	if i < 0 {
		return nil
	}
	return &s.Outcomes[i]
}

// Between returns the outcomes of trials from ≤ t < to.
func Between(outcomes []Outcome, from, to int) []Outcome {
	index := func(trial int) int {
		i, _ := slices.BinarySearchFunc(outcomes, trial, func(o Outcome, t int) int { return cmp.Compare(o.Trial, t) })
		return i
	}
	return outcomes[index(from):index(to)]
}

// Pairs yields the outcomes of the trials that both lists have.
func Pairs(a, b []Outcome) iter.Seq2[Outcome, Outcome] {
	return func(yield func(Outcome, Outcome) bool) {
		j := 0
		for _, left := range a {
			for j < len(b) && b[j].Trial < left.Trial {
				j++
			}
			if j < len(b) && b[j].Trial == left.Trial && !yield(left, b[j]) {
				return
			}
		}
	}
}

// TimeRatios returns a's time over b's for each trial that both finished on the
// same machine.
func TimeRatios(a, b []Outcome) (ratios []float64) {
	for left, right := range Pairs(a, b) {
		alike := left.Status == OK && right.Status == OK && left.Machine == right.Machine
		if yardstick := right.Value(metric.Seconds); alike && yardstick > 0 {
			ratios = append(ratios, left.Value(metric.Seconds)/yardstick)
		}
	}
	return ratios
}
