package claims

import (
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/study"
)

// verdictOf gives the verdict of being surely above or surely below the bound.
func verdictOf(bound study.Bound, above, below bool) string {
	switch above {
	case below:
		return Undecided
	case bound.AtLeast:
		return Holds
	default:
		return Fails
	}
}

// combine lets only the harshest reading of a sample hold, and only the kindest fail.
func combine(harshest, kindest string) string {
	switch {
	case kindest == Fails:
		return Fails
	case harshest == Holds && kindest == Holds:
		return Holds
	default:
		return Undecided
	}
}

// tally counts trials that scored +1 and −1, among all.
type tally struct{ plus, minus, all int }

func (t *tally) add(v float64) {
	if !math.IsNaN(v) {
		t.plus += int(max(v, 0))
		t.minus += int(max(-v, 0))
		t.all++
	}
}

func (t tally) grown(growth float64) tally {
	grow := func(count int) int { return int(math.Round(growth * float64(count))) }
	return tally{grow(t.plus), grow(t.minus), grow(t.all)}
}

// shares is the evidence on a share such as recovery. A failed trial counts against that, except that
// for holding it counts as whatever is worst. A missing one is never held against the claim.
type shares struct {
	scored, harshest, kindest tally
	bound                     study.Bound
	paired                    bool
}

func newShares(spans []span, bound study.Bound, paired bool) shares {
	s := shares{bound: bound, paired: paired}
	for _, v := range spans {
		s.scored.add(v.scored)
		s.harshest.add(v.least(bound))
		if math.IsNaN(v.scored) {
			v.scored = v.least(study.Bound{AtLeast: !bound.AtLeast})
		}
		s.kindest.add(v.scored)
	}
	return s
}

func (s shares) limits(t tally, level float64) stats.Interval {
	switch {
	case t.all == 0:
		return stats.Unknown()
	case s.paired:
		return stats.PairedShares(t.plus, t.minus, t.all, 2*level)
	default:
		return stats.ClopperPearson(t.plus, t.all, 2*level)
	}
}

func (s shares) interval(level float64) stats.Interval { return s.limits(s.scored, level) }

func (s shares) verdict(level, growth float64) string {
	test := func(t tally) string {
		t = t.grown(growth)
		if s.paired && s.bound.Value == 0 {
			return signVerdict(t, s.bound, level)
		}
		limits := s.limits(t, level)
		return verdictOf(s.bound, limits.Low >= s.bound.Value, limits.High <= s.bound.Value)
	}
	return combine(test(s.harshest), test(s.kindest))
}

func signVerdict(t tally, bound study.Bound, level float64) string {
	return verdictOf(bound, stats.SignTail(t.plus, t.minus) <= level, stats.SignTail(t.minus, t.plus) <= level)
}

// medians is the evidence on times and their ratios.
type medians struct {
	values []float64
	bound  study.Bound
}

func (m medians) interval(level float64) stats.Interval { return stats.Median(m.values, 2*level) }

// verdict is the sign test that the order-statistic interval inverts.
func (m medians) verdict(level, growth float64) string {
	var t tally
	for _, v := range m.values {
		t.add(math.Copysign(1, v-m.bound.Value))
	}
	return signVerdict(t.grown(growth), m.bound, level)
}

// means is the evidence on every other metric.
type means struct {
	scored, harshest []float64
	bound            study.Bound
}

func (m means) interval(level float64) stats.Interval { return stats.Mean(m.scored, 2*level) }

func (m means) verdict(level, growth float64) string {
	test := func(values []float64) string {
		if len(values) < 2 || slices.Min(values) == slices.Max(values) {
			return Undecided
		}
		limits := stats.Mean(values, 2*level)
		half := (limits.High - limits.Estimate) / math.Sqrt(growth)
		return verdictOf(m.bound, limits.Estimate-half >= m.bound.Value, limits.Estimate+half <= m.bound.Value)
	}
	return combine(test(m.harshest), test(m.scored))
}
