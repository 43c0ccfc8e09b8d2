// Package twostage treats moved rows as outliers, then matches on the robust fit.
// X and Y go in, and a permutation and coefficients come out. Fit has both stages, and
// huber.go the details of the first.
//
// # Method
//
// The first stage minimises ‖Y − XB − Z‖²_F / 2 + τ Σᵢ ‖Zᵢ‖₂ with τ = c σ √m. It reweights least squares until B moves
// by at most σ/1000, or for 300 rounds.
//
// An estimated σ comes in each round from the lower quartile of the residual norms, scaled by that of χ_m. Either σ is
// at least 1e-9 of Y's root mean square.
package twostage

import (
	"context"
	"errors"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
)

var (
	threshold = framework.Parameter{
		Name:    "c",
		Default: "1",
		Summary: "rows with a residual norm above c·σ·√m are outliers",
	}
	noise = framework.Parameter{
		Name:    "sigma",
		Default: "estimated",
		Summary: "estimated, or known (told σ)",
	}
	refitting = framework.Parameter{
		Name:    "refit",
		Default: "always",
		Summary: "always, or never, which returns the robust fit's coefficients",
	}
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

type settings struct {
	c          float64
	knownSigma bool
	refit      bool
}

func parse(params framework.Params) (settings, error) {
	c, errC := params.Positive(threshold)
	sigma, errSigma := params.Choice(noise, "estimated", "known")
	refit, errRefit := params.Choice(refitting, "always", "never")
	s := settings{c: c, knownSigma: sigma == "known", refit: refit == "always"}
	return s, errors.Join(errC, errSigma, errRefit)
}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	s, err := parse(params)
	return framework.Info{
		Name:       "twostage",
		Summary:    "Robust regression that treats moved rows as outliers, then one assignment",
		Citation:   "Slawski, Ben-David and Li, arXiv 1907.07148",
		Revision:   "1",
		Parameters: []framework.Parameter{threshold, noise, refitting},
		Uses:       []string{framework.Blocks, framework.Trusted},
		Needs:      framework.Needs{Sigma: s.knownSigma},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	s, err := parse(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	var sigma *float64
	if s.knownSigma {
		sigma = p.Truth.Sigma
	}
	design := lsq.Factorize(p.X)
	fit, err := huber(ctx, p, design.Solve(p.Y, nil), s.c, sigma)
	if err != nil {
		return framework.Estimate{}, err
	}
	fit.Permutation, err = p.Partition().MatchFitted(ctx, p.Y, p.X, fit.Coefficients)
	if err != nil {
		return framework.Estimate{}, err
	}
	if s.refit {
		fit.Coefficients = design.Solve(p.Y, fit.Permutation)
	}
	fit.Warnings = design.Warnings()
	return fit, nil
}
