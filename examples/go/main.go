// Command trimmed fits B on the rows that fit best, then matches every row.
//
//	go build -C examples/go
//	compare --estimators onestep,examples/go/trimmed
package main

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

const maxRounds = 50

var keep = framework.Parameter{Name: "keep", Default: "0.7", Summary: "share of the rows to fit on"}

func main() { framework.Serve(estimator{}) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	share, err := params.Positive(keep)
	if err == nil && share > 1 {
		err = errors.New("keep is a share; use at most 1")
	}
	return framework.Info{
		Name:       "trimmed",
		Summary:    "Least trimmed squares, then one assignment",
		Parameters: []framework.Parameter{keep},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	share, err := params.Positive(keep)
	if err != nil {
		return framework.Estimate{}, err
	}
	design := lsq.Factorize(p.X)
	fitted := lsq.Mul(p.X, design.Solve(p.Y, nil))
	var fit framework.Estimate
	for weights := []float64(nil); fit.Iterations < maxRounds && !fit.Converged; fit.Iterations++ {
		next := bestRows(p.Y, fitted, share)
		fit.Converged, weights = slices.Equal(next, weights), next
		fitted = lsq.Mul(p.X, lsq.FactorizeWeighted(p.X, weights).Solve(p.Y, nil))
	}
	if fit.Permutation, err = assign.Match(ctx, p.Y, fitted); err != nil {
		return framework.Estimate{}, err
	}
	fit.Coefficients, fit.Warnings = design.Solve(p.Y, fit.Permutation), design.Warnings()
	return fit, nil
}

// bestRows gives a weight of 1 to the share of rows with the smallest residuals.
func bestRows(y, fitted *mat.Dense, share float64) []float64 {
	n, _ := y.Dims()
	residuals, order, weights := make([]float64, n), make([]int, n), make([]float64, n)
	for i := range residuals {
		residuals[i] = floats.Distance(y.RawRowView(i), fitted.RawRowView(i), 2)
	}
	floats.ArgsortStable(residuals, order)
	for _, i := range order[:int(share*float64(n))] {
		weights[i] = 1
	}
	return weights
}
