// Package threshold finds where recovery crosses a target, assuming that it is monotone.
//
// It fits no curve, since the points share their draws. It bisects a fixed lattice three
// times: for the rate, and for each of its 95% Clopper–Pearson limits.
package threshold

import (
	"fmt"
	"math"
	"sort"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Statuses, besides those of a summary.Value.
const (
	// Never and Always mean that the interval at the end of the range excludes the target.
	Never  = "never"
	Always = "always"
)

// batch is the fewest trials added to a point at once.
const batch = 10

// Search is one estimator's threshold along an axis. Its cell's value there is ignored.
type Search struct {
	plugin.Estimator
	Cell data.Cell
	Axis string
	// Metric is the share that must reach the target.
	Metric *metric.Metric

	Status string
	// Interval is the least SNR, or the largest h, that reaches the target. NaN marks a
	// side that is open, and an estimate beyond the range.
	stats.Interval
	// Fits counts the records behind it, Failed those that failed, and Declined those that did not apply.
	Fits, Failed, Declined int
	Notes                  []string

	reason     string // why a trial did not apply
	values     []float64
	points     map[int]*point
	bisections [3]bisection // for the upper limit of the rate, the rate, and its lower limit
}

// bisection looks for the first point with so many recoveries, from low up to high.
type bisection struct{ needed, low, high int }

// point is what is known so far of the trials at one value.
type point struct{ trials, recovered, failed, declined, missing int }

func (s *Search) start(target float64, trials int) {
	s.values = lattice(s.Cell, s.Axis)
	s.points = map[int]*point{}
	s.Interval = stats.Unknown()
	s.Status = summary.Measured
	if s.Metric.GivenTo(s.Estimator) {
		s.Status = summary.Given
	} else if len(s.values) == 0 {
		s.Status = summary.Absent
		s.Notes = []string{"no two rows can move"}
	}
	for side := range s.bisections {
		needed := sort.Search(trials+1, func(k int) bool {
			rate := stats.ClopperPearson(k, trials, summary.Alpha)
			return []float64{rate.High, rate.Estimate, rate.Low}[side] >= target
		})
		s.bisections[side] = bisection{needed, 0, len(s.values)}
	}
}

type step struct{ index, trials int }

// advance bisects as far as the known trials allow, and returns what it needs to go on.
func (s *Search) advance(trials int) (steps []step) {
	for side := range s.bisections {
		b := &s.bisections[side]
		for s.Status == summary.Measured && b.low < b.high {
			index := (b.low + b.high) / 2
			if s.points[index] == nil {
				s.points[index] = &point{}
			}
			p := s.points[index]
			// These many more recoveries, or misses, would settle it.
			toPass := b.needed - p.recovered
			toFail := trials - b.needed + 1 - (p.trials - p.recovered)
			if toPass > 0 && toFail > 0 {
				// A point that is doing well gets all that it needs to pass, and any other enough to fail.
				more := max(batch, min(toPass, max(toFail, p.recovered)))
				steps = append(steps, step{index, min(trials, p.trials+more)})
				break
			}
			if toPass <= 0 {
				b.high = index
			} else {
				b.low = index + 1
			}
		}
	}
	return steps
}

func (s *Search) receive(from step, series record.Series) {
	declined := series.Count(record.NotApplicable)
	if first := series.First(record.NotApplicable); first != nil {
		s.reason = first.Detail.Message
	}
	switch {
	case s.Status != summary.Measured:
	case declined > 0 && declined == len(series.Outcomes):
		s.Status = summary.Absent
		s.Notes = []string{s.declinedPoint(from)}
	case declined == 0 && !series.Measures(s.Metric):
		s.Status = summary.Absent
		s.Notes = []string{"it returns no permutation"}
	case from.trials > s.points[from.index].trials:
		p := &point{
			trials: from.trials,
			failed: series.Count(record.Failed), declined: declined, missing: series.Missing,
		}
		for _, o := range series.Outcomes {
			p.recovered += int(o.Value(s.Metric))
		}
		s.points[from.index] = p
	}
}

// declinedPoint names the point, unless the estimator has answered at no other.
func (s *Search) declinedPoint(at step) string {
	for _, p := range s.points {
		if p.declined < p.trials {
			value := setting.FormatNumber(s.values[at.index])
			return fmt.Sprintf("not applicable at %s %s, so the search stopped: %s", s.Axis, value, s.reason)
		}
	}
	return "not applicable: " + s.reason
}

func (s *Search) done() (share float64) {
	if s.Status != summary.Measured {
		return 1
	}
	for _, b := range s.bisections {
		share += (1 - math.Log1p(float64(b.high-b.low))/math.Log1p(float64(len(s.values)))) / 3
	}
	return share
}

// conclude rounds the interval outwards.
func (s *Search) conclude() {
	missing := 0
	for _, p := range s.points {
		s.Fits = s.Fits + p.trials - p.missing
		s.Failed += p.failed
		missing += p.missing
		s.Declined += p.declined
	}
	if s.Failed+missing > 0 {
		s.notef("%d of %d fits failed and %d were skipped; they count as not recovered", s.Failed, s.Fits, missing)
	}
	if s.Declined > 0 {
		s.notef("not applicable in %d of %d fits, which count as not recovered: %s", s.Declined, s.Fits, s.reason)
	}
	if s.Status != summary.Measured {
		return
	}
	value := func(index int) float64 {
		if index < 0 || index >= len(s.values) {
			return math.NaN()
		}
		return s.values[index]
	}
	possible := s.bisections[0].low
	likely := s.bisections[1].low
	sure := s.bisections[2].low
	s.Interval = stats.Interval{Estimate: value(likely), Low: value(possible - 1), High: value(sure)}
	if s.Axis == data.H {
		s.Low, s.High = s.High, s.Low
	} else if likely == 0 {
		s.Estimate = math.NaN() // unlike h, SNR goes on beyond its range
	}
	if possible == len(s.values) {
		s.Status = Never
	} else if sure == 0 {
		s.Status = Always
	}
	if s.Status == summary.Measured && math.IsNaN(s.Estimate) {
		s.notef("unclear: the crossing seems to lie beyond the range, and only more --trials can show that")
	}
}

func (s *Search) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
