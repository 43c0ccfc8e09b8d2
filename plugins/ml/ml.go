// Package ml is the maximum-likelihood estimator, where it can be computed.
// X and Y go in, and a permutation and its refit come out. Start at Fit; search.go tries every permutation.
package ml

import (
	"context"
	"fmt"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/evidence"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

// maxSearchRows keeps the search to 10!, or 3.6 million, permutations.
const maxSearchRows = 10

var mostLogChoices = evidence.LogChoices([][]int{assign.Identity(maxSearchRows)})

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "ml",
		Summary:  "The exact minimiser of ‖Y − ΠXB‖: only for p = m = 1, or up to 10 rows",
		Citation: "Zhang and Li, ICML 2020, Table 1",
		Revision: "1",
		Uses:     []string{framework.Blocks, framework.Trusted},
	}, nil
}

func (estimator) Fit(ctx context.Context, problem framework.Problem, _ framework.Params) (framework.Estimate, error) {
	x, y := problem.X, problem.Y
	n, p := x.Dims()
	_, m := y.Dims()
	partition := problem.Partition()
	parts := partition.Parts(n)
	if (p > 1 || m > 1) && evidence.LogChoices(parts) > mostLogChoices {
		reason := fmt.Sprintf("NP-hard unless p = m = 1; exact search stops at %d rows", maxSearchRows)
		if partition != nil {
			reason += ", or as many permutations within blocks"
		}
		return framework.Estimate{NotApplicable: reason}, nil
	}
	var fit framework.Estimate
	var err error
	design := lsq.Factorize(x)
	if p == 1 && m == 1 {
		// The best permutation is monotone in each part, whichever B's sign.
		residual := func(perm []int) float64 { return design.Residual(y, perm) }
		fit.Permutation, err = refit.SortBothWays(ctx, partition, y, x, residual)
	} else {
		fit.Permutation, err = searchAll(x, y, design, parts)
	}
	if err != nil {
		return framework.Estimate{}, err
	}
	fit.Coefficients = design.Solve(y, fit.Permutation)
	fit.Warnings = design.Warnings()
	return fit, nil
}
