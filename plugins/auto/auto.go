// Package auto picks among mixture, amp and distmatch by what the data show.
//
// Start at fitNarrow. wide.go first chooses predictors, where there are more of them than rows.
//
// # Method
//
// auto compares links by one criterion: amp's test, less a charge for the number of permutations that move as many
// rows.
//
//  1. It runs mixture, and keeps links that are proven.
//  2. It tries those of twostage and altmin, up to 2,000 rows in a block. If they are better, its method is restart.
//  3. If rows are evidently in place, by mixture's evidence or by the plain regression's, it keeps mixture's answer.
//  4. Otherwise it runs amp and then distmatch. At the default effort it skips distmatch if p exceeds the number of
//     blocks by over 16, and both if there are several responses and over 20,000 rows in a block.
//  5. If nothing passes, it returns the best find with a warning. Where the evidence is against that, it returns
//     mixture's answer with the method none.
//
// With up to three predictors it always tries amp's starts from the lengths too, since a nearly symmetric shape has
// wrong alignments that pass the test. Before it vouches for a find, it lists the rotations and reflections that nearly
// map the rows of X onto themselves. An exact one is a tie. Otherwise it settles the likeliest eight images of B, keeps
// the best, and warns if another is as good.
//
// With p > n it takes B for sparse, and needs some rows in place. A beam search adds one predictor at a time, and
// judges each choice by the likelihood of mixture:assume=gaussian, less log p for each. The steps above then run on
// those predictors, and once more if the links lead to another choice. It gives no intervals, since they would ignore
// the choice.
package auto

import (
	"context"
	"fmt"
	"math"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/amp"
	"github.com/unshuffle/unshuffle/plugins/distmatch"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/relink"
	"github.com/unshuffle/unshuffle/plugins/internal/repair"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/search"
	"github.com/unshuffle/unshuffle/plugins/internal/starts"
)

// These constants were set by trial.
const (
	// Mixture's answer is kept if it has so much more evidence than mixture itself asks for.
	spareEvidence = 4
	// The plainer estimators' links are tried up to so many rows in a block. Beyond, they add only time.
	mostRestarted = 2000
	// At the usual effort distmatch is tried with at most so many predictors beyond the number of blocks.
	mostPredictors = 16
	// Matching several responses takes quadratic time, so at the usual effort it stops at so many rows.
	mostRows = 20_000
)

// restarted is the method of links that come from simple starts.
const restarted = "restart"

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := search.ReadEffort(params)
	return framework.Info{
		Name:       "auto",
		Summary:    "mixture if it finds rows in place, and otherwise amp or distmatch: the one to use",
		Citation:   "this project",
		Revision:   "3",
		Uses:       append([]string{framework.Unmatched, framework.Wide, framework.Foreign}, repair.Uses...),
		Parameters: []framework.Parameter{search.Effort},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	effort, err := search.ReadEffort(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	if p.Family() != framework.Gaussian {
		return fitFamily(ctx, given.New(p))
	}
	if n, predictors := p.X.Dims(); predictors > n {
		return fitWide(ctx, p, effort)
	}
	return fitNarrow(ctx, p, effort)
}

// fitFamily has only mixture to go by, since the searches take the model for linear.
func fitFamily(ctx context.Context, d *given.Data) (framework.Estimate, error) {
	if !d.OneToOne() || d.X.RawMatrix().Cols > d.Rows() {
		const reason = "in this family it needs a partner for each row, and no more predictors than rows"
		return framework.Estimate{NotApplicable: reason}, nil
	}
	answer, err := repair.Run(ctx, d, repair.Options{})
	answer.Method = "mixture"
	return answer.Estimate, err
}

// fitNarrow weighs mixture's answer against those of the searches, by their evidence against chance.
func fitNarrow(ctx context.Context, p framework.Problem, effort float64) (framework.Estimate, error) {
	data := given.New(p)
	inOrder := data
	if data.Lost() > 0 {
		inOrder = given.New(search.InOrder(p))
	}
	first, err := repair.Run(ctx, inOrder, repair.Options{Starts: starts.Thorough})
	first.Method = "mixture"
	if err != nil || first.Unsuited || data.OneToOne() && math.IsInf(first.Evidence, 1) {
		return first.Estimate, err
	}
	best := search.NewBest(data, restarted)
	bettered, err := restart(ctx, best, first)
	slopes := evidenceOfSlopes(inOrder)
	inPlace := max(first.Evidence, slopes)
	// A doubtful fit without slopes may rest on a chance few rows, and is still worth a search.
	if err != nil || !bettered && inPlace >= spareEvidence && (first.Doubts == nil || slopes >= spareEvidence) {
		return first.Estimate, err
	}
	var warning string
	if !bettered {
		if warning, err = searchAll(ctx, best, effort); err != nil {
			return framework.Estimate{}, err
		}
	}
	found := bettered || best.Found() && best.Finder() != restarted
	// With no sign of a row in place, least squares is of no use, so a find needs only not to be ruled out.
	likelier := best.Odds > inPlace || inPlace < 0 && best.Odds > -evidence.Convincing
	if found || likelier {
		return conclude(ctx, best)
	}
	if inPlace >= spareEvidence {
		return first.Estimate, nil
	}
	first.Method = "none"
	first.Warnings = append(first.Warnings, warning)
	// A fit to the sums over blocks is sound whatever has moved, but one to a few rows in place may be chance.
	if first.Doubts == nil && first.MovedShare != nil {
		first.Doubts = []string{"the evidence that any row is in place is slight"}
	}
	return first.Estimate, nil
}

// conclude first makes sure that no other alignment of two sets of points is better.
func conclude(ctx context.Context, best *search.Best) (fit framework.Estimate, err error) {
	const mostDimensions = 3
	if best.Found() && !best.Staying() && best.Plain.Rank() <= mostDimensions {
		best.Method = "amp"
		if err := amp.Align(ctx, best); err != nil {
			return fit, err
		}
	}
	fit, err = best.Estimate(ctx)
	fit.Method = best.Finder()
	return fit, err
}

// restart reports whether matching and refitting from simple starts finds better links than mixture's answer has.
func restart(ctx context.Context, best *search.Best, first repair.Answer) (bettered bool, err error) {
	if !best.OneToOne() {
		// Mixture had only the first rows of X, and took each row of Y to have a partner among those.
		perm, err := best.Partition.MatchFitted(ctx, best.Y, best.X, first.Coefficients)
		if err == nil {
			err = best.Try(ctx, perm)
		}
		return best.Found(), err
	}
	if best.TypicalPart() > mostRestarted || best.HasCovariates() {
		return false, nil
	}
	standing := relink.Weigh(best.Data, first.Permutation)
	if first.Doubts == nil { // Weighted rows may explain more than any one set of links.
		standing = max(standing, first.Evidence)
	}
	err = best.Restart(ctx, starts.Plain)
	return best.Found() && best.Odds > standing, err
}

// evidenceOfSlopes is that for rows in place, however weak the signal. It pays for its size as the BIC would.
func evidenceOfSlopes(d *given.Data) float64 {
	x, y := rows.Deviations(d.X, d.Blocks), rows.Deviations(d.Y, d.Blocks)
	return evidence.OfRegression(x, y) - math.Log(float64(d.Rows()))/2
}

// searchAll runs those searches that have a chance, until one succeeds. It returns the warning for when none does.
func searchAll(ctx context.Context, best *search.Best, effort float64) (warning string, err error) {
	if best.HasCovariates() {
		return "did not search for a full shuffle, which it cannot do with predictors that stay with Y", nil
	}
	responses := min(best.Y.RawMatrix().Cols, best.Plain.Rank())
	if limit := mostRows * math.Sqrt(effort); responses > 1 && best.TypicalPart() > limit {
		const format = "did not search for a full shuffle, which is slow with over %.0f rows in a block; " +
			"more effort allows it"
		return fmt.Sprintf(format, limit), nil
	}
	warning = "did not search for a full shuffle, which one response cannot solve with so many predictors"
	open := float64(best.Plain.Rank() - len(best.Parts))
	for _, s := range []struct {
		name   string
		search func(context.Context, *search.Best, float64) (bool, error)
		worth  bool
	}{
		{"amp", amp.Search, responses > 1},
		{"distmatch", distmatch.Search, open <= mostPredictors+math.Log2(effort)},
	} {
		if s.worth && err == nil && !best.Found() {
			best.Method = s.name
			warning = "searched for a full shuffle too, and found no fit that chance could not explain"
			_, err = s.search(ctx, best, effort)
		}
	}
	return warning, err
}
