package claims

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
)

// maxProjection is the most trials that an undecided comparison suggests.
const maxProjection = 1_000_000

// Result is what the latest look at a comparison found.
type Result struct {
	Verdict string
	// Interval has each limit at the level of the verdict.
	stats.Interval
	Trials int
	// Needed is about how many trials would settle an undecided comparison, or 0.
	Needed int
	Notes  []string
}

// sample is the first trials of a comparison's one or two sides.
type sample struct {
	*Comparison
	claim  *Claim
	trials int
	sides  []record.Series
}

// evidence is a sample reduced to what its test needs.
type evidence interface {
	interval(level float64) stats.Interval
	// verdict imagines the sample grown by a factor, with the same results.
	verdict(level, growth float64) string
}

// judge spends alpha over the looks that the limit of trials allows.
func (s sample) judge(alpha float64) Result {
	r := Result{Trials: s.trials}
	note := func(format string, args ...any) { r.Notes = append(r.Notes, fmt.Sprintf(format, args...)) }
	// A blocked comparison cannot hold. A broken one fails, since one side failed in every trial.
	var blocked, broken bool
	for _, side := range s.sides {
		failed := side.Count(record.Failed)
		if failed > 0 {
			first := side.First(record.Failed)
			note("%s failed in %d of %d trials, which never helps a claim; trial %d: %s",
				side.Label, failed, len(side.Outcomes), first.Trial, first.Detail.Message)
			broken = broken || failed == len(side.Outcomes)
		}
		if count, first := side.Unscored(s.claim.Metric.Scorer); count > 0 {
			note("the metric failed for %s in %d of %d trials, which never helps a claim; %s",
				side.Label, count, len(side.Outcomes), first)
		}
		if missing := s.trials - len(side.Outcomes); missing > 0 {
			note("%s lacks %d of %d trials, so this cannot hold", side.Label, missing, s.trials)
			blocked = true
			r.Trials = min(r.Trials, len(side.Outcomes))
		}
	}

	e, obstacle := s.evidence()
	level := alpha / float64(len(looks(s.limit)))
	r.Interval = e.interval(level).Clamp(s.possible())
	r.Verdict = e.verdict(level, 1)
	blocked = blocked || obstacle != ""
	if broken {
		r.Verdict = Fails
	} else if blocked && r.Verdict == Holds {
		r.Verdict = Undecided
	}
	switch {
	case r.Verdict != Undecided:
	case obstacle != "":
		note("%s", obstacle)
	case !blocked && s.trials == s.limit:
		r.Needed = s.project(e, alpha)
		if r.Needed > 0 {
			note("about %d trials would settle it, if the results so far are typical", r.Needed)
		} else {
			note("even a million such trials would not settle it; move the bound, or give it a margin")
		}
	}
	return r
}

// possible is the range of what the comparison estimates: a metric, or its ratio or difference between the sides.
func (s sample) possible() (low, high float64) {
	m := s.claim.Metric
	switch {
	case s.claim.Ratio:
		return 0, math.Inf(1)
	case len(s.sides) == 2:
		return -m.Width(), m.Width()
	default:
		return m.Low, m.High
	}
}

// project returns the fewest trials, to two digits, at which such results would decide.
// It returns 0 if even maxProjection would not.
func (s sample) project(e evidence, alpha float64) int {
	candidates := roundCounts(s.trials)
	first := sort.Search(len(candidates), func(i int) bool {
		level := alpha / float64(len(looks(candidates[i])))
		growth := float64(candidates[i]) / float64(s.trials)
		return e.verdict(level, growth) != Undecided
	})
	if first == len(candidates) {
		return 0
	}
	return candidates[first]
}

// roundCounts lists the numbers of two significant digits above trials, up to maxProjection.
func roundCounts(trials int) (counts []int) {
	for trials < maxProjection {
		exponent := math.Floor(math.Log10(float64(trials)))
		step := int(math.Pow(10, max(0, exponent-1)))
		trials += step - trials%step
		counts = append(counts, trials)
	}
	return counts
}

// span is what a trial's value may be: as scored, and at its lowest and highest.
type span struct{ scored, low, high float64 }

// spans returns each trial's metric, or its difference or ratio between the sides.
// Scored is NaN where it was not measured.
func (s sample) spans() []span {
	spans := s.spansOf(s.sides[0])
	if len(s.sides) == 2 {
		for t, rival := range s.spansOf(s.sides[1]) {
			own := spans[t]
			if s.claim.Ratio {
				spans[t] = span{own.scored / rival.scored, own.low / rival.high, own.high / rival.low}
			} else {
				spans[t] = span{own.scored - rival.scored, own.low - rival.high, own.high - rival.low}
			}
		}
	}
	if s.claim.Metric.Timed {
		spans = s.comparableTimes(spans)
	}
	return spans
}

// spansOf lets a trial without a value have had any in the metric's range.
func (s sample) spansOf(side record.Series) []span {
	m := s.claim.Metric
	spans := slices.Repeat([]span{{math.NaN(), m.Low, m.High}}, s.trials)
	for _, o := range side.Outcomes {
		if v := o.Values.Get(m); !math.IsNaN(v) && o.Status == record.OK {
			spans[o.Trial] = span{v, v, v}
		} else {
			spans[o.Trial].scored = o.Value(m)
		}
	}
	return spans
}

// comparableTimes drops trials that were timed under other conditions: than the
// rival's, or without a rival, than the latest trial's.
func (s sample) comparableTimes(spans []span) (kept []span) {
	own := s.sides[0].Outcomes
	rival := s.sides[len(s.sides)-1].Outcomes
	for a, b := range record.Pairs(own, rival) {
		if len(s.sides) == 1 {
			b = own[len(own)-1]
		}
		if a.Machine == b.Machine || a.Status != record.OK || b.Status != record.OK {
			kept = append(kept, spans[a.Trial])
		}
	}
	return kept
}

// evidence also returns what, if anything, stops the comparison from holding.
func (s sample) evidence() (e evidence, obstacle string) {
	spans := s.spans()
	if s.claim.Metric.Summary == metric.Share {
		return newShares(spans, s.Bound, len(s.sides) == 2), ""
	}
	var scored, worst []float64
	for _, v := range spans {
		if !math.IsNaN(v.scored) {
			scored = append(scored, v.scored)
		}
		worst = append(worst, v.least(s.Bound))
	}
	switch {
	case len(spans) == 0:
		obstacle = "no trials were timed with the same CPU, threads and workers"
	case len(scored) < len(spans) && !s.claim.Metric.Bounded():
		obstacle = fmt.Sprintf("a trial without %v could have had any value, so this cannot hold", s.claim.Metric)
	case !s.claim.onMedian() && len(scored) > 0 && slices.Min(scored) == slices.Max(scored):
		obstacle = "every trial gives the same value, which decides nothing about a mean; make the claim on recovery"
	}
	if s.claim.onMedian() {
		return medians{scored, s.Bound}, obstacle
	}
	return means{scored, worst, s.Bound}, obstacle
}

// least is the value least favourable to the bound.
func (v span) least(bound study.Bound) float64 {
	if bound.AtLeast {
		return v.low
	}
	return v.high
}
