// Package oracle holds the paper's two yardsticks, each told half of the answer.
package oracle

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// New returns oracle-b and oracle-pi.
func New() []framework.Estimator {
	return []framework.Estimator{rescale.Wrap(knownB{}), rescale.Wrap(knownPermutation{})}
}

type knownB struct{}

func (knownB) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "oracle-b",
		Summary:  "One assignment of Y against the true X·B: a yardstick, not an upper bound",
		Citation: "Zhang and Li, ICML 2020, equation 6",
		Revision: "1",
		Uses:     []string{framework.Unmatched, framework.Wide, framework.Blocks, framework.Trusted},
		Needs:    framework.Needs{B: true},
	}, nil
}

func (knownB) Fit(ctx context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	perm, err := p.Partition().MatchFitted(ctx, p.Y, p.X, p.Truth.B)
	return framework.Estimate{Permutation: perm}, err
}

type knownPermutation struct{}

func (knownPermutation) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "oracle-pi",
		Summary:  "The regression on the true links",
		Citation: "Zhang and Li, ICML 2020, section 2.1",
		Revision: "1",
		Uses: []string{
			framework.Unmatched, framework.Wide, framework.Foreign,
			framework.Surplus, framework.Repeated, framework.Columnwise,
			framework.Binomial, framework.Poisson, framework.Gamma,
		},
		Needs: framework.Needs{Permutation: true},
	}, nil
}

func (knownPermutation) Fit(_ context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	if p.Family() != framework.Gaussian {
		own, partners := rows.Pairs(p.Truth.Permutation)
		p.X, p.Y = rows.Pick(p.X, partners), rows.Pick(p.Y, own)
		d := given.New(p)
		return infer.OfFamily(d, outcome.Uncorrected(d))
	}
	var fit framework.Estimate
	switch {
	case linksNothing(p.Truth.Permutation) || slices.ContainsFunc(p.Truth.ColumnPermutations, linksNothing):
		fit.NotApplicable = "no row of Y has a partner"
	case p.Truth.ColumnPermutations != nil:
		fit.Coefficients, fit.Warnings = byColumn(p.X, p.Y, p.Truth.ColumnPermutations)
	case p.Inputs[framework.Repeated] != nil:
		fit.Coefficients, fit.Warnings = refit.OnPairs(p.X, p.Y, p.Truth.Permutation)
	default:
		fit.Coefficients, fit.Warnings = refit.New(p.X, p.Y).On(p.Truth.Permutation)
	}
	return fit, nil
}

func linksNothing(perm []int) bool { return perm != nil && slices.Max(perm) == framework.NoPartner }

// byColumn regresses each column of y on its own partners.
func byColumn(x, y *mat.Dense, perms [][]int) (b *mat.Dense, warnings []string) {
	b = mat.NewDense(x.RawMatrix().Cols, len(perms), nil)
	for k, perm := range perms {
		column, own := refit.OnPairs(x, mat.DenseCopyOf(y.ColView(k)), perm)
		b.SetCol(k, mat.Col(nil, 0, column))
		warnings = append(warnings, own...)
	}
	return b, slices.Compact(warnings)
}
