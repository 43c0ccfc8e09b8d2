package threshold

import (
	"fmt"
	"math"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
)

// conclude rounds the interval outwards.
func (s *Search) conclude() {
	unscored := s.countFits()
	if s.Status != summary.Measured {
		return
	}
	// An answer without a score is no miss of the estimator's, so the points' rates are unknown.
	if unscored > 0 {
		s.notef("unclear: %d of %d answers have no value of %v; make the metric true or false for each",
			unscored, s.Fits, s.Metric)
		return
	}
	value := func(index int) float64 {
		if index < 0 || index >= len(s.Values) {
			return math.NaN()
		}
		return s.Values[index]
	}
	possible := s.bisections[0].low
	likely := s.bisections[1].low
	sure := s.bisections[2].low
	s.Interval = stats.Interval{Estimate: value(likely), Low: value(possible - 1), High: value(sure)}
	if !s.Rising() {
		s.Low, s.High = s.High, s.Low
	}
	if likely == 0 && !s.Closed {
		s.Estimate = math.NaN() // The axis goes on beyond the range.
	}
	if possible == len(s.Values) {
		s.Status = Never
	} else if sure == 0 {
		s.Status = Always
	}
	if s.Status == summary.Measured && math.IsNaN(s.Estimate) && s.easyMiss < 0 {
		s.notef("unclear: the crossing seems to lie beyond the range, and only more --trials can show that")
	}
	s.concludeScan()
}

// countFits adds up the points, and notes the trials that gave no answer. It returns the number
// of answers without a value of the metric.
func (s *Search) countFits() (unscored int) {
	var missing int
	for _, p := range s.points {
		s.Fits += p.trials - p.missing
		s.Failed += p.failed
		s.Declined += p.declined
		missing += p.missing
		unscored += p.unscored
	}
	if s.Status == summary.Measured && s.Declined > 0 && s.Declined == s.Fits {
		s.Status = summary.Absent
		s.notef("not applicable: %s", s.reason)
		return unscored
	}
	if c := s.Choice; c != nil {
		s.notef("tuned at each point, by %s on %d other trials; with --out, compare report shows the choices",
			c.Metric, c.Trials)
	}
	if s.Failed+missing > 0 {
		s.notef("%d of %d fits failed and %d were skipped; they count as %s", s.Failed, s.Fits, missing, s.miss())
	}
	if s.Declined > 0 {
		s.notef("not applicable in %d of %d fits, which count as %s: %s", s.Declined, s.Fits, s.miss(), s.reason)
	}
	return unscored
}

func (s *Search) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
