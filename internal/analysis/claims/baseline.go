package claims

import (
	"errors"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
)

func (c *Claim) onBaseline() bool { return c.Versus.Text == study.Baseline }

// UseBaseline gives the claims on a baseline their records. It is nil if none was given.
func (p *Plan) UseBaseline(baseline []record.Series) error {
	if baseline != nil && !slices.ContainsFunc(p.Claims, (*Claim).onBaseline) {
		return errors.New("--baseline is given, but no claim uses it; " +
			"add one with no_worse_than: baseline and a margin")
	}
	stored := map[analysis.Side][]*record.Series{}
	for i, s := range baseline {
		if s.Generator == synth.Version && len(s.Outcomes) > 0 {
			side := analysis.Side{Label: s.Label, Cell: s.Cell}
			stored[side] = append(stored[side], &baseline[i])
		}
	}
	for _, c := range p.Claims {
		if !c.onBaseline() {
			continue
		}
		if baseline == nil {
			return c.Versus.Errorf("name the stored results with --baseline RESULTS")
		}
		if err := c.attach(stored, p.Seed); err != nil {
			return err
		}
	}
	return nil
}

// LeaveOutBaseline drops the claims on a baseline, and reports whether there were any. They keep
// their share of alpha, so the other verdicts are the same as with a baseline.
func (p *Plan) LeaveOutBaseline() bool {
	before := len(p.Claims)
	p.Claims = slices.DeleteFunc(p.Claims, (*Claim).onBaseline)
	return len(p.Claims) < before
}

// attach pairs each comparison with the stored records of its estimator's label.
func (c *Claim) attach(baseline map[analysis.Side][]*record.Series, seed uint64) error {
	for _, comparison := range c.Comparisons {
		var otherSeed error
		for _, s := range baseline[comparison.Own] {
			if s.Seed == seed {
				comparison.stored = s
			} else {
				otherSeed = c.Versus.Errorf("it has seed %d and the study has seed %d; "+
					"trials pair up only under one seed", s.Seed, seed)
			}
		}
		stored := comparison.stored
		switch {
		case stored == nil && otherSeed != nil:
			return otherSeed
		case stored == nil || stored.Outcomes[0].Trial != 0:
			return c.Versus.Errorf("it has no records of %s from trial 0 in (%v)",
				comparison.Own.Label, comparison.Own.Cell)
		case c.Metric.GivenTo(stored.Estimator):
			return c.Versus.Errorf("its %v is given, not estimated, so there is nothing to claim", c.Metric)
		}
		unbroken := 0
		for unbroken < len(stored.Outcomes) && stored.Outcomes[unbroken].Trial == unbroken {
			unbroken++
		}
		comparison.limit = min(comparison.limit, unbroken)
	}
	return nil
}
