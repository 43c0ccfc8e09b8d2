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
		Name: "naive", Summary: "The regression as if no row had moved", Revision: "1",
		Uses: []string{
			framework.Level, framework.Intercept, framework.Cluster, framework.Weights, framework.Event,
			framework.Offset, framework.Binomial, framework.Poisson, framework.Gamma, framework.Cox,
		},
	}, nil
}

func (estimator) Fit(_ context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	if p.Family() != framework.Gaussian {
		return fitFamily(given.New(p))
	}
	// The host gives the textbook's intervals of least squares.
	if needsSandwich(p) {
		d := given.New(p)
		return infer.Estimate(d, outcome.Uncorrected(d), nil), nil
	}
	design := lsq.Factorize(p.X)
	return framework.Estimate{
		Permutation:  assign.Identity(p.X.RawMatrix().Rows),
		Coefficients: design.Solve(p.Y, nil),
		Warnings:     design.Warnings(),
	}, nil
}

func needsSandwich(p framework.Problem) bool {
	return p.Inputs[framework.Weights] != nil || p.Inputs[framework.Cluster] != nil
}

// fitFamily is maximum likelihood, with the textbook's intervals where they apply.
func fitFamily(d *given.Data) (framework.Estimate, error) {
	solution := outcome.Uncorrected(d)
	fit, err := infer.OfFamily(d, solution)
	fit.Permutation = assign.Identity(d.Rows())
	if err == nil && fit.Inference.Covariance != nil && !needsSandwich(d.Problem) {
		in := fit.Inference
		in.Covariance, in.Freedom = solution.Classical(d)
		in.Weights = nil // They would have the host lower the freedom, as for a sandwich.
		fit.StandardErrors = infer.StandardErrors(fit)
	}
	return fit, err
}
