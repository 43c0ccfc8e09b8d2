// Package onestep is Zhang and Li's one-step estimator.
// X and Y go in, and a permutation and its refit come out. Fit has the whole method.
package onestep

import (
	"context"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "onestep",
		Summary:  "One assignment of Y against X·XᵀY, then least squares",
		Citation: "Zhang and Li, Optimal Estimator for Unlabeled Linear Regression, ICML 2020",
		Revision: "1",
		Uses:     []string{framework.Blocks, framework.Trusted},
	}, nil
}

// Fit uses XᵀY as B, which it is up to scale and noise while enough rows are in
// place (equation 4), and regresses on the links that gives (equation 5).
func (estimator) Fit(ctx context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	perm, err := p.Partition().MatchFitted(ctx, p.Y, p.X, lsq.Mul(p.X.T(), p.Y))
	if err != nil {
		return framework.Estimate{}, err
	}
	design := lsq.Factorize(p.X)
	return framework.Estimate{
		Permutation:  perm,
		Coefficients: design.Solve(p.Y, perm),
		Warnings:     design.Warnings(),
	}, nil
}
