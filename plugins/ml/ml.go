// Package ml is the maximum-likelihood estimator, where it can be computed.
package ml

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

// maxSearchRows keeps the search to 10!, or 3.6 million, permutations.
const maxSearchRows = 10

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "ml",
		Summary:  "The exact minimiser of ‖Y − ΠXB‖: only for p = m = 1, or up to 10 rows",
		Citation: "Zhang and Li, ICML 2020, Table 1",
		Revision: "1",
	}, nil
}

func (estimator) Fit(ctx context.Context, problem framework.Problem, _ framework.Params) (framework.Estimate, error) {
	x, y := problem.X, problem.Y
	n, p := x.Dims()
	_, m := y.Dims()
	if (p > 1 || m > 1) && n > maxSearchRows {
		reason := fmt.Sprintf("NP-hard unless p = m = 1; exact search stops at %d rows", maxSearchRows)
		return framework.Estimate{NotApplicable: reason}, nil
	}
	var fit framework.Estimate
	var err error
	design := lsq.Factorize(x)
	if p == 1 && m == 1 {
		fit.Permutation, err = sortBothWays(ctx, x, y, design)
	} else {
		fit.Permutation, err = searchAll(x, y, design)
	}
	if err != nil {
		return framework.Estimate{}, err
	}
	fit.Coefficients = design.Solve(y, fit.Permutation)
	fit.Warnings = design.Warnings()
	return fit, nil
}

// searchAll refuses a projector that has overflowed, under which no permutation would beat the identity.
func searchAll(x, y *mat.Dense, design *lsq.Design) ([]int, error) {
	projector := lsq.Mul(lsq.Mul(x, design.InverseGram()), x.T())
	sum := mat.Sum(projector)
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, errors.New("a column of X is not finite, or is under 1e-150 of another; change their units")
	}
	return search(lsq.Mul(y, y.T()), projector), nil
}

// sortBothWays relies on the best permutation being monotone, whichever B's sign.
func sortBothWays(ctx context.Context, x, y *mat.Dense, design *lsq.Design) ([]int, error) {
	var reversed mat.Dense
	reversed.Scale(-1, x)
	rising, errRising := assign.Match(ctx, y, x)
	falling, errFalling := assign.Match(ctx, y, &reversed)
	if err := errors.Join(errRising, errFalling); err != nil {
		return nil, err
	}
	if design.Residual(y, falling) < design.Residual(y, rising) {
		return falling, nil
	}
	return rising, nil
}
