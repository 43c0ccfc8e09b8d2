// Command goplugin uses every kind of input and answer of the first release.
package main

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/onestep"
)

var rounds = framework.Parameter{Name: "rounds", Default: "2", Summary: "matches to make"}

func main() { framework.Serve(estimator{}, onestep.New()) }

type estimator struct{}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := params.Int(rounds, 1)
	return framework.Info{
		Name:       "refit",
		Parameters: []framework.Parameter{rounds},
		Needs:      framework.Needs{Sigma: true, H: true},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	n, _ := p.X.Dims()
	if *p.Truth.H == n {
		return framework.Estimate{NotApplicable: "no row is in place"}, nil
	}
	if p.Seed%5 == 0 {
		return framework.Estimate{}, errors.New("an unlucky seed")
	}
	count, _ := params.Int(rounds, 1)
	design := lsq.Factorize(p.X)
	perm := assign.Identity(n)
	for range count {
		scores := assign.Fitted(p.Y, p.X, design.Solve(p.Y, perm))
		scores.Sparse = []assign.Entry{{Row: 0, Col: 0, Value: *p.Truth.Sigma}}
		var err error
		if perm, err = assign.Solve(ctx, scores); err != nil {
			return framework.Estimate{}, err
		}
	}
	b := design.Solve(p.Y, perm)
	rows, cols := b.Dims()
	return framework.Estimate{
		Permutation: perm, Coefficients: b, Iterations: count, Warnings: []string{"a warning"},
		MovedShare:      new(float64(*p.Truth.H) / float64(n)),
		InPlace:         slices.Repeat([]float64{0.5}, n),
		LinkProbability: slices.Repeat([]float64{0.5}, n),
		StandardErrors:  mat.NewDense(rows, cols, nil),
	}, nil
}
