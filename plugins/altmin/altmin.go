// Package altmin refines the one-step estimate by alternating minimisation.
package altmin

import (
	"context"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

var iterations = framework.Parameter{
	Name:    "iterations",
	Default: "100",
	Summary: "most rounds after the first match; 0 is onestep",
}

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := params.Int(iterations, 0)
	return framework.Info{
		Name:       "altmin",
		Summary:    "Starts as onestep, then matches and refits until the permutation stops changing",
		Citation:   "Zhang and Li, ICML 2020, section 3.2",
		Revision:   "1",
		Parameters: []framework.Parameter{iterations},
	}, err
}

// Fit alternates perm ← match(Y, X·B) and B ← refit(perm). Round 0, from
// B = XᵀY, is the one-step estimator.
func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	limit, err := params.Int(iterations, 0)
	if err != nil {
		return framework.Estimate{}, err
	}
	design := lsq.Factorize(p.X)
	fit := framework.Estimate{Coefficients: lsq.Mul(p.X.T(), p.Y), Warnings: design.Warnings()}
	for round := 0; round <= limit && !fit.Converged; round++ {
		perm, err := assign.MatchFitted(ctx, p.Y, p.X, fit.Coefficients)
		if err != nil {
			return framework.Estimate{}, err
		}
		fit.Iterations = round
		fit.Converged = slices.Equal(perm, fit.Permutation)
		if !fit.Converged {
			fit.Permutation = perm
			fit.Coefficients = design.Solve(p.Y, perm)
		}
	}
	return fit, nil
}
