// Package threshold finds where recovery crosses a target, assuming that it is monotone.
//
// It fits no curve, since the points share their draws. It bisects a fixed lattice three
// times: for the rate, and for each of its 95% Clopper–Pearson limits.
package threshold

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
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
	record.Estimator
	Cell synth.Cell
	Axis string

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

// Need asks for an estimator's trials 0 to Trials−1 in a cell.
type Need struct {
	Label  string
	Cell   synth.Cell
	Trials int
}

// Source returns a series for each need, in order. Done is the share of the work behind.
type Source func(needs []Need, done float64) ([]record.Series, error)

// Find runs the searches side by side, with the same trials at each point. A point stops
// once its other trials could not change the bisection, which alters no result.
func Find(searches []*Search, target float64, trials int, source Source) error {
	for _, s := range searches {
		s.start(target, trials)
	}
	for {
		var needs []Need
		var receivers []func(record.Series)
		done := 0.0
		for _, s := range searches {
			for _, next := range s.advance(trials) {
				needs = append(needs, Need{s.Label, at(s.Cell, s.Axis, s.values[next.index]), next.trials})
				receivers = append(receivers, func(series record.Series) { s.receive(next, series) })
			}
			done += s.done() / float64(len(searches))
		}
		if needs == nil {
			break
		}
		series, err := source(needs, done)
		if err != nil {
			return err
		}
		for i, receive := range receivers {
			receive(series[i])
		}
	}
	for _, s := range searches {
		s.conclude()
	}
	return nil
}

func (s *Search) start(target float64, trials int) {
	s.values = lattice(s.Cell, s.Axis)
	s.points = map[int]*point{}
	s.Interval = stats.Unknown()
	s.Status = summary.Measured
	if s.Given(record.Recovery) {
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
				steps = append(steps, step{index, min(trials, p.trials+max(batch, min(toPass, max(toFail, p.recovered))))})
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
	if i := slices.IndexFunc(series.Outcomes, func(o record.Outcome) bool { return o.Status == record.NotApplicable }); i >= 0 {
		s.reason = series.Outcomes[i].Detail.Message
	}
	switch {
	case s.Status != summary.Measured:
	case declined > 0 && declined == len(series.Outcomes):
		s.Status, s.Notes = summary.Absent, []string{s.declinedPoint(from)}
	case declined == 0 && !series.Measures(record.Recovery):
		s.Status = summary.Absent
		s.Notes = []string{"it returns no permutation"}
	case from.trials > s.points[from.index].trials:
		p := &point{trials: from.trials, failed: series.Count(record.Failed), declined: declined, missing: series.Missing}
		for _, o := range series.Outcomes {
			p.recovered += int(o.Value(record.Recovery))
		}
		s.points[from.index] = p
	}
}

// declinedPoint names the point, unless the estimator has answered at no other.
func (s *Search) declinedPoint(at step) string {
	for _, p := range s.points {
		if p.declined < p.trials {
			return fmt.Sprintf("not applicable at %s %s, so the search stopped: %s", s.Axis, synth.FormatNumber(s.values[at.index]), s.reason)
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
		s.Failed = s.Failed + p.failed
		missing = missing + p.missing
		s.Declined += p.declined
	}
	if s.Failed+missing > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%d of %d fits failed and %d were skipped; they count as not recovered", s.Failed, s.Fits, missing))
	}
	if s.Declined > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("not applicable in %d of %d fits, which count as not recovered: %s", s.Declined, s.Fits, s.reason))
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
	if s.Axis == H {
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
		s.Notes = append(s.Notes, "unclear: the crossing seems to lie beyond the range, and only more --trials can show that")
	}
}
