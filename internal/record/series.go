package record

import (
	"cmp"
	"fmt"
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
	// Scorers are those whose metrics are wanted.
	Scorers []*metric.Scorer
	// Missing counts the trials that were asked for and have no record.
	Missing int
	// Skipped means that trials were left out after repeated time-outs.
	Skipped bool
	// Searched means that a threshold search chose how many trials there are, by their results.
	Searched bool
	// Choice is nil unless the estimator is tuned. The identity is then the chosen candidate's.
	Choice *Choice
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

// Metrics lists the table's metrics, those of the series' scorers, and then the estimators' extras.
func Metrics(series []Series) []*metric.Metric {
	var records []*metric.Values
	var scorers []*metric.Scorer
	for _, s := range series {
		for i := range s.Outcomes {
			records = append(records, &s.Outcomes[i].Values)
		}
		for _, scorer := range s.Scorers {
			if !slices.ContainsFunc(scorers, func(own *metric.Scorer) bool { return own.ID == scorer.ID }) {
				scorers = append(scorers, scorer)
			}
		}
	}
	return metric.Census(scorers, records...)
}

// For returns the outcomes that bear on a metric. If its scorer has seen only the first trials, the
// failures after those must not count against it.
func (s Series) For(m *metric.Metric) []Outcome {
	if m.Scorer == "" {
		return s.Outcomes
	}
	end := len(s.Outcomes)
	for i, o := range slices.Backward(s.Outcomes) {
		if _, seen := o.Values.ScoredBy(m.Scorer); seen {
			break
		}
		if o.Status == OK {
			end = i
		}
	}
	return s.Outcomes[:end]
}

// Unscored counts the fits with which a scorer had a problem, and describes the first.
func (s Series) Unscored(scorer string) (count int, first string) {
	for _, o := range s.Outcomes {
		scored, _ := o.Values.ScoredBy(scorer)
		if scored.Problem == "" {
			continue
		}
		count++
		if first == "" {
			first = fmt.Sprintf("trial %d: %s", o.Trial, scored.Problem)
		}
	}
	return count, first
}

// ScoringProblem describes the first fit that a scorer could not score, or returns "".
func ScoringProblem(series ...Series) string {
	for _, s := range series {
		for _, scorer := range s.Scorers {
			if count, first := s.Unscored(scorer.ID); count > 0 {
				return scorer.Label + " failed in " + first
			}
		}
	}
	return ""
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
