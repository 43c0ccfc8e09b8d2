// Package threshold finds where a share, such as recovery, crosses a target along one axis.
//
// It fits no curve, since the points share their draws. It bisects a fixed lattice three
// times: for the rate, and for each of its 95% Clopper–Pearson limits. [NewSweep] chooses the
// lattice, and [Result.Find] runs the searches.
package threshold

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Statuses, besides those of a summary.Value.
const (
	// Never and Always mean that the interval at the end of the range excludes the target.
	Never  = "never"
	Always = "always"
)

// batch is the fewest trials added to a point at once.
const batch = 10

// Search is one estimator's threshold along a line of cells.
type Search struct {
	plugin.Estimator
	study.Line
	// Metric is the share that must reach the target.
	Metric *metric.Metric
	// Scan is for a share that may not be monotone along the line.
	Scan bool

	Status string
	// Interval is the hardest value that reaches the target. NaN marks a
	// side that is open, and an estimate beyond the range.
	stats.Interval
	// Fits counts the records behind it, Failed those that failed, and Declined those that did not apply.
	Fits, Failed, Declined int
	Notes                  []string
	// Choice is nil unless the estimator is tuned. It is then the one made at the latest point.
	Choice *record.Choice

	reason     string // why a trial did not apply
	probes     []int
	easyMiss   int // an easy probe that misses the target, or -1
	points     map[int]*point
	bisections [3]bisection // for the upper limit of the rate, the rate, and its lower limit
}

// bisection looks for the first point with so many successes, from low up to high.
type bisection struct {
	needed, low, high int
	// scan has the probes to try in turn before it starts to halve.
	scan []int
}

func (b *bisection) next() int {
	if len(b.scan) > 0 {
		return b.scan[0]
	}
	return (b.low + b.high) / 2
}

func (b *bisection) settle(index int, passed bool) {
	if passed {
		b.high = index
		b.scan = nil
		return
	}
	b.low = index + 1
	if len(b.scan) > 0 {
		b.scan = b.scan[1:]
	}
}

// point is what is known so far of the trials at one value.
type point struct{ trials, successes, failed, declined, missing, unscored int }

// toSettle gives how many more successes, or misses, would decide whether the point has those needed.
func (p *point) toSettle(needed, trials int) (toPass, toFail int) {
	return needed - p.successes, trials - needed + 1 - (p.trials - p.successes)
}

func (s *Search) point(index int) *point {
	if s.points[index] == nil {
		s.points[index] = &point{}
	}
	return s.points[index]
}

// Rising reports whether the axis gets easier as it rises, so that the threshold is a least value.
func (s *Search) Rising() bool { return len(s.Values) > 1 && s.Values[0] < s.Values[1] }

func (s *Search) start(target float64, trials int) {
	s.easyMiss = -1
	s.points = map[int]*point{}
	s.Interval = stats.Unknown()
	s.Status = summary.Measured
	switch {
	case s.Metric.GivenTo(s.Estimator):
		s.Status = summary.Given
	case len(s.Values) == 0:
		s.Status = summary.Absent
		s.Notes = []string{"no two rows can move"}
	case s.Scan:
		s.probes = s.chooseProbes()
	}
	for side := range s.bisections {
		needed := sort.Search(trials+1, func(k int) bool {
			rate := stats.ClopperPearson(k, trials, summary.Alpha)
			return []float64{rate.High, rate.Estimate, rate.Low}[side] >= target
		})
		s.bisections[side] = bisection{needed: needed, high: len(s.Values), scan: s.probes}
	}
}

type step struct{ index, trials int }

// advance bisects as far as the known trials allow, and returns what it needs to go on.
func (s *Search) advance(trials int) (steps []step) {
	for side := range s.bisections {
		b := &s.bisections[side]
		for s.Status == summary.Measured && b.low < b.high {
			index := b.next()
			p := s.point(index)
			toPass, toFail := p.toSettle(b.needed, trials)
			if toPass > 0 && toFail > 0 {
				// A point that is doing well gets all that it needs to pass, and any other enough to fail.
				more := max(batch, min(toPass, max(toFail, p.successes)))
				steps = append(steps, step{index, min(trials, p.trials+more)})
				break
			}
			b.settle(index, toPass <= 0)
		}
	}
	if steps == nil && s.Status == summary.Measured {
		return s.lookBeyond(trials)
	}
	return steps
}

func (s *Search) receive(from step, series record.Series) {
	s.Choice = series.Choice
	declined := series.Count(record.NotApplicable)
	if first := series.First(record.NotApplicable); first != nil {
		s.reason = first.Detail.Message
	}
	switch {
	case s.Status != summary.Measured:
	case declined > 0 && declined == len(series.Outcomes) && !slices.Contains(s.probes, from.index):
		s.Status = summary.Absent
		s.Notes = []string{s.declinedPoint(from)}
	case declined == 0 && !series.Measures(s.Metric):
		s.Status = summary.Absent
		s.Notes = []string{s.silence()}
	case from.trials > s.points[from.index].trials:
		p := &point{
			trials: from.trials,
			failed: series.Count(record.Failed), declined: declined, missing: series.Missing,
		}
		for _, o := range series.Outcomes {
			if v := o.Value(s.Metric); math.IsNaN(v) {
				p.unscored++
			} else {
				p.successes += int(v)
			}
		}
		s.points[from.index] = p
	}
}

func (s *Search) silence() string {
	if s.Metric == metric.Recovery {
		return "it returns no permutation"
	}
	return "it returns nothing by which to measure " + s.Metric.Name
}

// miss is what a trial that gave no answer counts as.
func (s *Search) miss() string {
	if s.Metric == metric.Recovery {
		return "not recovered"
	}
	return "misses for " + s.Metric.Name
}

// declinedPoint names the point, unless the estimator has answered at no other.
func (s *Search) declinedPoint(at step) string {
	for _, p := range s.points {
		if p.declined < p.trials {
			value := setting.FormatNumber(s.Values[at.index])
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
		share += (1 - math.Log1p(float64(b.high-b.low))/math.Log1p(float64(len(s.Values)))) / 3
	}
	return share
}
