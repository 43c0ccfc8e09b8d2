// Package robustlasso is for a sparse B, where p may exceed n. It treats moved rows as outliers in a
// group lasso, matches on that fit, and refits on the predictors that it chose. lasso.go has the first step.
// X and Y go in, and a permutation and sparse coefficients come out. Start at Fit.
//
// # Method
//
// It minimises ‖Y − XB − Z‖²/2 + Σⱼ λⱼ‖Bⱼ‖ + τ Σᵢ‖Zᵢ‖, matches, and refits on the predictors that it chose. τ = c·σ√m
// and λⱼ = lambda·σ‖Xⱼ‖(√m + √(2 log p)), with σ estimated as in twostage.
package robustlasso

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/slow"
)

var (
	penalty = framework.Parameter{
		Name: "lambda", Default: "0.35", Summary: "row j of B has the penalty lambda·σ·‖Xⱼ‖·(√m + √(2 log p))",
	}
	threshold = framework.Parameter{
		Name: "c", Default: "0.5", Summary: "rows with a residual norm above c·σ·√m are outliers",
	}
)

// stepSeconds is about what a fit costs for each of its n·p·(m + min(n, p)) steps, if it needs most predictors.
const stepSeconds = 5e-9

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

type settings struct {
	lambda, c float64
	allowSlow bool
}

func parse(params framework.Params) (settings, error) {
	lambda, errLambda := params.Positive(penalty)
	c, errC := params.Positive(threshold)
	allowSlow, errSlow := slow.Read(params)
	return settings{lambda, c, allowSlow}, errors.Join(errLambda, errC, errSlow)
}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := parse(params)
	return framework.Info{
		Name:       "robust-lasso",
		Summary:    "A group lasso with moved rows as outliers, then one assignment: for sparse B, even if p > n",
		Citation:   "after Zhang and Li's estimator for sparse B",
		Revision:   "1",
		Uses:       []string{framework.Wide, framework.Blocks, framework.Trusted},
		Parameters: []framework.Parameter{penalty, threshold, slow.Parameter},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	s, err := parse(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	n, predictors := p.X.Dims()
	steps := float64(n) * float64(predictors) * float64(p.Y.RawMatrix().Cols+min(n, predictors))
	if answer, declined := slow.Declined(stepSeconds*steps, s.allowSlow); declined {
		return answer, nil
	}
	fit, err := newLasso(p, s).solve(ctx)
	if err != nil {
		return framework.Estimate{}, err
	}
	fit.Permutation, err = p.Partition().MatchFitted(ctx, p.Y, p.X, fit.Coefficients)
	if err != nil {
		return framework.Estimate{}, err
	}
	chosen := support(fit.Coefficients)
	if chosen == nil {
		fit.Warnings = []string{"the lasso chose no predictor, so B is 0"}
		return fit, nil
	}
	design := lsq.Factorize(rows.PickColumns(p.X, chosen))
	refitted := design.Solve(p.Y, fit.Permutation)
	for t, j := range chosen {
		fit.Coefficients.SetRow(j, refitted.RawRowView(t))
	}
	fit.Warnings = design.Warnings()
	return fit, nil
}

// support lists the rows of b that are not 0.
func support(b *mat.Dense) (chosen []int) {
	for j := range b.RawMatrix().Rows {
		if length(b.RawRowView(j)) > 0 {
			chosen = append(chosen, j)
		}
	}
	return chosen
}
