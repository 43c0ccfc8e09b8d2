// Package levsort matches rows by their leverages, which no invertible B changes.
// X and Y go in, and a permutation and its refit come out. Fit has the whole method.
package levsort

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

const lowRank = "Y has fewer directions than X, so their leverages need not agree"

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "levsort",
		Summary:  "Matches the leverages of X and Y by rank: exact without noise if B has rank p",
		Citation: "Pananjady, Wainwright and Courtade 2017",
		Revision: "1",
		Uses:     []string{framework.Blocks, framework.Trusted},
	}, nil
}

// Fit relies on Y's columns spanning those of ΠX, so that both have the same leverages.
func (estimator) Fit(ctx context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	n, _ := p.X.Dims()
	design := lsq.Factorize(p.X)
	fit := framework.Estimate{Warnings: design.Warnings()}
	ofX, ofY := mat.NewDense(n, 1, design.Leverages()), mat.NewDense(n, 1, nil)
	top := whiten.Top(p.Y, max(design.Rank(), 1))
	if top != nil {
		ofY.SetCol(0, rows.SquaredLengths(top))
	}
	if top == nil || top.RawMatrix().Cols < design.Rank() {
		fit.Warnings = append(fit.Warnings, lowRank)
	}
	var err error
	fit.Permutation, err = p.Partition().Match(ctx, ofY, ofX)
	if err != nil {
		return framework.Estimate{}, err
	}
	fit.Coefficients = design.Solve(p.Y, fit.Permutation)
	return fit, nil
}
