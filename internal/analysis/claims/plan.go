// Package claims decides a study's claims, drawing no more trials than it must. [NewPlan] breaks
// them into comparisons, and [Plan.Run] gives each a verdict from the trials of a source.
//
// The chance of a wrong verdict is split equally over a file's comparisons, and a
// comparison's part over its looks. A comparison is either true or false, so only
// one of its two verdicts can be wrong, and each may use the whole part.
package claims

import (
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Verdicts.
const (
	Holds     = "holds"
	Fails     = "fails"
	Undecided = "undecided"
)

// Limits on a plan. Each is checked before the work that it bounds.
const (
	maxComparisons = 100_000
	// maxSelection bounds the cells times the size of every where, in bytes.
	maxSelection = 30_000_000
)

// Plan is a file's claims, broken into comparisons.
type Plan struct {
	Alpha  float64
	Seed   uint64
	Claims []*Claim
	// GridNames are for captions.
	GridNames data.GridNames

	// comparisons share Alpha. They include those of claims that were left out.
	comparisons int
}

// Claim holds if all its comparisons do.
type Claim struct {
	study.Claim
	Comparisons []*Comparison
}

// Comparison is one bound in one cell.
type Comparison struct {
	Own analysis.Side
	// Rival is nil for a bound on the metric itself. In a trend it is the same
	// estimator at the previous value.
	Rival *analysis.Side
	Bound study.Bound
	Result

	stored *record.Series // the rival's records, if they are a baseline
	limit  int            // of trials
}

// NewPlan finds what is wrong with the claims before any work starts. Call UseBaseline or
// LeaveOutBaseline next.
func NewPlan(s *study.Study, estimators []plugin.Estimator) (*Plan, error) {
	if err := checkSelection(s); err != nil {
		return nil, err
	}
	plan := &Plan{Alpha: s.Alpha, Seed: s.Seed}
	labels := group.Keys(estimators, func(e plugin.Estimator) string { return e.Label })
	byLabel := map[string]plugin.Estimator{}
	for _, e := range slices.Backward(estimators) { // The first with a label stands for it.
		byLabel[e.Label] = e
	}
	for _, written := range s.Claims {
		c := &Claim{Claim: written}
		if err := c.checkEstimators(byLabel, labels); err != nil {
			return nil, err
		}
		if err := c.expand(s, maxComparisons-plan.comparisons); err != nil {
			return nil, err
		}
		plan.comparisons += len(c.Comparisons)
		plan.Claims = append(plan.Claims, c)
	}
	return plan, nil
}

// checkSelection bounds the search for the claims' cells, which is long even if it finds
// few. A claim without a where is left to the limit on comparisons.
func checkSelection(s *study.Study) error {
	cost := 0
	for _, c := range s.Claims {
		if len(c.Where) > 0 {
			cost += len(s.Cells) * c.Where.SelectionCost()
		}
		if cost > maxSelection {
			return fmt.Errorf("%s: the %d cells times the bytes of every where pass the limit of %d at this claim; "+
				"split the study", c.Origin, len(s.Cells), maxSelection)
		}
	}
	return nil
}

func (c *Claim) checkEstimators(byLabel map[string]plugin.Estimator, labels []string) error {
	named := []setting.Value{c.Estimator}
	switch {
	case c.Versus.Text == c.Estimator.Text:
		return c.Versus.Errorf("that compares the estimator with itself")
	case c.Versus.Text == study.Baseline && slices.Contains(labels, study.Baseline):
		return c.Versus.Errorf("here that word means stored results; give the estimator another label")
	case c.Versus.IsSet() && c.Versus.Text != study.Baseline:
		named = append(named, c.Versus)
	}
	for _, v := range named {
		e, ok := byLabel[v.Text]
		if !ok {
			unknown := suggest.Unknown("label", v.Text, labels)
			return v.Errorf("it must be among the study's estimators: %w", unknown)
		}
		if c.Metric.GivenTo(e) {
			return v.Errorf("its %v is given, not estimated, so there is nothing to claim", c.Metric)
		}
	}
	return nil
}

// expand makes the claim's comparisons, if there is room for them.
func (c *Claim) expand(s *study.Study, room int) error {
	cells, err := s.Selected(c.Claim)
	if err != nil {
		return err
	}
	var curves [][]data.Cell
	if c.Along.IsSet() {
		curves = s.Curves(cells, c.Along.Text)
	}
	// The first cell of a curve has nothing to be compared with.
	if (len(cells)-len(curves))*len(c.Bounds) > room {
		return fmt.Errorf("%s: the claims pass the limit of %d comparisons here, one for each bound in each cell; "+
			"narrow them with where, or split the study", c.Origin, maxComparisons)
	}
	if c.Along.IsSet() {
		return c.addTrends(curves, s.Trials)
	}
	for _, cell := range cells {
		var rival *analysis.Side
		if c.Versus.IsSet() {
			rival = &analysis.Side{Label: c.Versus.Text, Cell: cell}
		}
		c.add(cell, rival, s.Trials)
	}
	return nil
}

func (c *Claim) addTrends(curves [][]data.Cell, trials int) error {
	for _, curve := range curves {
		if len(curve) < 2 {
			return c.Along.Errorf("no selected cell differs from (%v) in this alone; list more values, or narrow where",
				curve[0])
		}
		for _, cell := range curve {
			if value := cell.Text(c.Along.Text); data.IsParameter(c.Along.Text) && !isNumber(value) {
				return c.Along.Errorf("a trend needs numbers, and this is %q in (%v)", value, cell)
			}
		}
		for i, cell := range curve[1:] {
			c.add(cell, &analysis.Side{Label: c.Estimator.Text, Cell: curve[i]}, trials)
		}
	}
	return nil
}

func isNumber(text string) bool { return !math.IsNaN(setting.Value{Text: text}.Float()) }

func (c *Claim) add(cell data.Cell, rival *analysis.Side, trials int) {
	for _, bound := range c.Bounds {
		c.Comparisons = append(c.Comparisons, &Comparison{
			Own: analysis.Side{Label: c.Estimator.Text, Cell: cell}, Rival: rival, Bound: bound, limit: trials,
			Result: Result{Verdict: Undecided, Interval: stats.Unknown()},
		})
	}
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
func (c *Claim) Approximate() bool { return c.Metric.Summary != metric.Share && !c.onMedian() }

func (c *Claim) onMedian() bool {
	return c.Ratio || c.Metric.Summary == metric.Median && !c.Versus.IsSet() && !c.Along.IsSet()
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

// BySignTest reports whether a verdict is sharper than its interval shows, as a sign test's can be.
func (c *Claim) BySignTest() bool {
	straddles := func(k *Comparison) bool {
		return k.Verdict != Undecided && k.Bound.Value == 0 && k.Low < 0 && k.High > 0
	}
	return c.Metric.Summary == metric.Share && slices.ContainsFunc(c.Comparisons, straddles)
}
