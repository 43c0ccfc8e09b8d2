// Package oracle holds the paper's two yardsticks, each told half of the answer.
package oracle

import (
	"context"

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
	b, warnings := refit.New(p.X, p.Y).On(p.Truth.Permutation)
	return framework.Estimate{Coefficients: b, Warnings: warnings}, nil
}
