package threshold

import (
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// A share need not be monotone: recovery rises with p while that adds to the rank of B, and then
// falls. Bisection alone could miss such a hump, or take its wrong side. So a scanning search first
// walks over a few probes from the hard end, and bisects only before the first that passes. It
// then looks at the easier probes, to see whether the share stays up.

const (
	// scanSteps is the number of equal parts into which the probes cut the lattice.
	scanSteps = 8
	// probeTrials is the number of trials after which an easier probe that is doing well is left alone.
	probeTrials = 20
)

// chooseProbes returns places in the lattice, in order. Small counts take up little of a lattice,
// so they also get a probe each time that they double.
func (s *Search) chooseProbes() (probes []int) {
	last := len(s.Values) - 1
	for part := range scanSteps + 1 {
		probes = append(probes, part*last/scanSteps)
	}
	if axis := data.Find(s.Axis); axis != nil && axis.Whole() {
		for i := range last {
			_, power := math.Frexp(s.Values[i])
			_, nextPower := math.Frexp(s.Values[i+1])
			if power != nextPower {
				probes = append(probes, i)
			}
		}
	}
	slices.Sort(probes)
	return slices.Compact(probes)
}

// lookBeyond returns the trials that the probes on the easy side of the crossing still need. It
// records the first at which the share is surely below the target.
func (s *Search) lookBeyond(trials int) (steps []step) {
	s.easyMiss = -1
	for _, index := range s.probes {
		if index <= s.bisections[1].low {
			continue
		}
		p := s.point(index)
		toPass, toFail := p.toSettle(s.bisections[0].needed, trials)
		doingWell := p.trials >= probeTrials && p.successes*trials >= s.bisections[0].needed*p.trials
		switch {
		case toFail <= 0:
			s.easyMiss = index
			return steps
		case toPass > 0 && !doingWell:
			steps = append(steps, step{index, min(trials, p.trials+probeTrials)})
		}
	}
	return steps
}

// concludeScan withdraws an answer that rests on the share being monotone where it is not.
func (s *Search) concludeScan() {
	if s.easyMiss < 0 {
		return
	}
	at := func(index int) string { return s.Axis + " " + setting.FormatNumber(s.Values[index]) }
	if s.bisections[1].low > 0 {
		s.notef("%v is not monotone: it misses the target again at %s", s.Metric, at(s.easyMiss))
		return
	}
	s.Status = summary.Measured
	s.Interval = stats.Unknown()
	s.notef("unclear: %v reaches the target at the hard end, %s, but not at %s; "+
		"turn the range round or narrow it with --between EASY,HARD", s.Metric, at(0), at(s.easyMiss))
}
