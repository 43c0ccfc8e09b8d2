// Package blocksum is alternating minimisation for rows that move only within known blocks.
// X and Y go in, and a permutation and its refit come out. Fit has the whole method.
//
// # Method
//
// Sums over a block do not depend on Π, so it starts from the B of least norm that fits them. It then matches and
// refits until the residual falls by under 1%, or for iterations (25) rounds.
package blocksum

import (
	"context"
	"math"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

var iterations = framework.Parameter{Name: "iterations", Default: "25", Summary: "most rounds of matching"}

// leastFall is the share by which the residual must fall for another round, as its authors have it.
const leastFall = 0.01

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := params.Int(iterations, 1)
	return framework.Info{
		Name:       "blocksum",
		Summary:    "Starts from the sums over blocks, then matches within blocks and refits",
		Citation:   "Abbasi, Aeron and Tasissa, alternating minimization for r-local permutations",
		Revision:   "1",
		Uses:       []string{framework.Blocks, framework.Trusted},
		Parameters: []framework.Parameter{iterations},
	}, err
}

// Fit starts from the B of least norm that fits the sums, which no permutation within blocks
// changes. A trusted row is a block of its own.
func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	limit, err := params.Int(iterations, 1)
	if err != nil {
		return framework.Estimate{}, err
	}
	partition := p.Partition()
	if partition == nil {
		return framework.Estimate{NotApplicable: "it must be told blocks or trusted rows"}, nil
	}
	parts := partition.Parts(p.X.RawMatrix().Rows)
	design := lsq.Factorize(p.X)
	fit := framework.Estimate{Warnings: design.Warnings()}
	fit.Coefficients = lsq.Factorize(rows.Sums(p.X, parts)).Solve(rows.Sums(p.Y, parts), nil)
	for before := math.Inf(1); fit.Iterations < limit && !fit.Converged; fit.Iterations++ {
		fit.Permutation, err = partition.MatchFitted(ctx, p.Y, p.X, fit.Coefficients)
		if err != nil {
			return framework.Estimate{}, err
		}
		fit.Coefficients = design.Solve(p.Y, fit.Permutation)
		residual := design.Residual(p.Y, fit.Permutation)
		fit.Converged = residual >= (1-leastFall)*before
		before = residual
	}
	return fit, nil
}
