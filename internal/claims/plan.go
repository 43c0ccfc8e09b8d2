// Package claims decides a study's claims, drawing no more trials than it must.
//
// The chance of a wrong verdict is split equally over a file's comparisons, and a
// comparison's part over its looks. A comparison is either true or false, so only
// one of its two verdicts can be wrong, and each may use the whole part.
package claims

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/stats"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/synth"
)

// Verdicts.
const (
	Holds     = "holds"
	Fails     = "fails"
	Undecided = "undecided"
)

// Plan is a file's claims, broken into comparisons.
type Plan struct {
	Alpha  float64
	Seed   uint64
	Claims []*Claim
}

// Claim holds if all its comparisons do.
type Claim struct {
	study.Claim
	Comparisons []*Comparison
}

// Comparison is one bound in one cell.
type Comparison struct {
	Own Side
	// Rival is nil for a bound on the metric itself. In a trend it is the same
	// estimator at the previous value.
	Rival *Side
	Bound study.Bound
	Result

	stored *record.Series // the rival's records, if they are a baseline
	limit  int            // of trials
}

// Side is an estimator in a cell.
type Side struct {
	Label string
	Cell  synth.Cell
}

// NewPlan finds what is wrong with the claims before any work starts. The baseline
// is nil if none was given.
func NewPlan(s *study.Study, estimators []record.Estimator, baseline []record.Series) (*Plan, error) {
	plan := &Plan{Alpha: s.Alpha, Seed: s.Seed}
	usesBaseline := false
	for _, written := range s.Claims {
		c := &Claim{Claim: written}
		if err := c.checkEstimators(estimators); err != nil {
			return nil, err
		}
		if err := c.expand(s); err != nil {
			return nil, err
		}
		if c.Versus.Text == study.Baseline {
			usesBaseline = true
			if err := c.attach(baseline, s.Seed); err != nil {
				return nil, err
			}
		}
		plan.Claims = append(plan.Claims, c)
	}
	if baseline != nil && !usesBaseline {
		return nil, errors.New("--baseline is given, but no claim uses it; add one with no_worse_than: baseline and a margin")
	}
	return plan, nil
}

func (c *Claim) checkEstimators(estimators []record.Estimator) error {
	var labels []string
	for _, e := range estimators {
		labels = append(labels, e.Label)
	}
	named := []study.Value{c.Estimator}
	switch {
	case c.Versus.Text == c.Estimator.Text:
		return c.Versus.Errorf("that compares the estimator with itself")
	case c.Versus.Text == study.Baseline && slices.Contains(labels, study.Baseline):
		return c.Versus.Errorf("here that word means stored results; give the estimator another label")
	case c.Versus.IsSet() && c.Versus.Text != study.Baseline:
		named = append(named, c.Versus)
	}
	for _, v := range named {
		i := slices.Index(labels, v.Text)
		if i < 0 {
			return v.Errorf("it must be among the study's estimators: %w", suggest.Unknown("label", v.Text, labels))
		}
		if estimators[i].Given(c.Metric) {
			return v.Errorf("its %v is given, not estimated, so there is nothing to claim", c.Metric)
		}
	}
	return nil
}

func (c *Claim) expand(s *study.Study) error {
	cells, err := s.Selected(c.Claim)
	if err != nil {
		return err
	}
	add := func(cell synth.Cell, rival *Side) {
		for _, bound := range c.Bounds {
			c.Comparisons = append(c.Comparisons, &Comparison{
				Own: Side{c.Estimator.Text, cell}, Rival: rival, Bound: bound, limit: s.Trials,
				Result: Result{Verdict: Undecided, Interval: stats.Unknown()},
			})
		}
	}
	if !c.Along.IsSet() {
		for _, cell := range cells {
			if c.Versus.IsSet() {
				add(cell, &Side{c.Versus.Text, cell})
			} else {
				add(cell, nil)
			}
		}
		return nil
	}
	for _, curve := range s.Curves(cells, c.Along.Text) {
		if len(curve) < 2 {
			return c.Along.Errorf("no selected cell differs from (%v) in this alone; list more values, or narrow where", curve[0])
		}
		for i, cell := range curve[1:] {
			add(cell, &Side{c.Estimator.Text, curve[i]})
		}
	}
	return nil
}

// attach pairs each comparison with the stored records of its estimator's label.
func (c *Claim) attach(baseline []record.Series, seed uint64) error {
	if baseline == nil {
		return c.Versus.Errorf("name the stored results with --baseline RESULTS")
	}
	for _, comparison := range c.Comparisons {
		var otherSeed error
		for _, s := range baseline {
			switch {
			case s.Label != comparison.Own.Label || s.Cell != comparison.Own.Cell || s.Generator != synth.Version || len(s.Outcomes) == 0:
			case s.Seed != seed:
				otherSeed = c.Versus.Errorf("it has seed %d and the study has seed %d; trials pair up only under one seed", s.Seed, seed)
			default:
				comparison.stored = &s
			}
		}
		stored := comparison.stored
		switch {
		case stored == nil && otherSeed != nil:
			return otherSeed
		case stored == nil || stored.Outcomes[0].Trial != 0:
			return c.Versus.Errorf("it has no records of %s from trial 0 in (%v)", comparison.Own.Label, comparison.Own.Cell)
		case stored.Given(c.Metric):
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

// Verdict is the worst of the comparisons' verdicts.
func (c *Claim) Verdict() string {
	for _, verdict := range []string{Fails, Undecided} {
		if slices.ContainsFunc(c.Comparisons, func(k *Comparison) bool { return k.Verdict == verdict }) {
			return verdict
		}
	}
	return Holds
}

// Subject says what the bounds are on.
func (c *Claim) Subject() string {
	switch {
	case c.Ratio:
		return fmt.Sprintf("time of %s over %s", c.Estimator.Text, c.Versus.Text)
	case c.Versus.IsSet():
		return fmt.Sprintf("%v of %s minus %s", c.Metric, c.Estimator.Text, c.Versus.Text)
	case c.Along.IsSet():
		return fmt.Sprintf("change in %v of %s", c.Metric, c.Estimator.Text)
	default:
		return fmt.Sprintf("%v of %s", c.Metric, c.Estimator.Text)
	}
}

// Approximate reports whether the claim is on a mean, outside the alpha guarantee.
func (c *Claim) Approximate() bool { return c.Metric != record.Recovery && !c.onMedian() }

func (c *Claim) onMedian() bool {
	return c.Ratio || c.Metric == record.Seconds && !c.Versus.IsSet() && !c.Along.IsSet()
}

// Count returns the number of claims with this verdict.
func (p *Plan) Count(verdict string) (count int) {
	for _, c := range p.Claims {
		if c.Verdict() == verdict {
			count++
		}
	}
	return count
}
