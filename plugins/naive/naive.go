// Package naive is the floor: it trusts every link.
package naive

import (
	"context"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name: "naive", Summary: "Least squares as if no row had moved", Revision: "1",
		Uses: []string{framework.Level, framework.Intercept, framework.Cluster, framework.Weights},
	}, nil
}

func (estimator) Fit(_ context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	n, _ := p.X.Dims()
	// The textbook's intervals, which the host gives, fit neither of these.
	if p.Inputs[framework.Weights] != nil || p.Inputs[framework.Cluster] != nil {
		d := given.New(p)
		return infer.Estimate(d, outcome.Uncorrected(d), nil), nil
	}
	design := lsq.Factorize(p.X)
	return framework.Estimate{
		Permutation:  assign.Identity(n),
		Coefficients: design.Solve(p.Y, nil),
		Warnings:     design.Warnings(),
	}, nil
}
