// Package stochasticem is EM with the permutation as a latent variable, which a Metropolis chain samples.
// Fit has the rounds, and chain.go the sampling.
// X and Y go in, and coefficients and the permutation that they imply come out.
//
// # Method
//
// It starts from least squares. In each of iterations (15) rounds it makes n log n Metropolis swaps from the given
// order, averages the permuted Y over the second half, and refits B and σ.
//
// It beats sorting and refitting from many random starts, as its authors claim. On a partial shuffle it does not beat
// sorting and refitting from least squares alone.
package stochasticem

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/slow"
)

var (
	iterations = framework.Parameter{Name: "iterations", Default: "15", Summary: "rounds of sampling and refitting"}
	responses  = framework.Parameter{
		Name: "responses", Default: "given",
		Summary: "what each round permutes: those given, or the last round's averaged ones",
	}
)

// These are about the seconds that a swap takes, and that each response adds to it.
const swapSeconds, responseSeconds = 1e-7, 1e-8

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

type settings struct {
	rounds              int
	averaged, allowSlow bool
}

func parse(params framework.Params) (settings, error) {
	rounds, errRounds := params.Int(iterations, 1)
	from, errFrom := params.Choice(responses, "given", "averaged")
	allowSlow, errSlow := slow.Read(params)
	return settings{rounds, from == "averaged", allowSlow}, errors.Join(errRounds, errFrom, errSlow)
}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := parse(params)
	return framework.Info{
		Name:       "stochastic-em",
		Summary:    "From least squares, refits on the responses averaged over sampled permutations",
		Citation:   "Abid and Zou 2018",
		Revision:   "1",
		Uses:       []string{framework.Blocks, framework.Trusted},
		Parameters: []framework.Parameter{iterations, responses, slow.Parameter},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	s, err := parse(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	n, m := p.Y.Dims()
	swaps := float64(s.rounds) * float64(swapsFor(n))
	if answer, declined := slow.Declined(swaps*(swapSeconds+responseSeconds*float64(m)), s.allowSlow); declined {
		return answer, nil
	}
	data := given.New(p)
	freedom := float64(max(n-data.Plain.Rank(), 1) * m)
	rng := rand.New(rand.NewPCG(p.Seed, 0))
	y := p.Y
	for range s.rounds {
		if err := ctx.Err(); err != nil {
			return framework.Estimate{}, err
		}
		variance := math.Pow(data.Plain.Residual(y, nil), 2) / freedom
		permuted := p.Y
		if s.averaged {
			permuted = y
		}
		y = average(data, permuted, lsq.Mul(p.X, data.Plain.Solve(y, nil)), variance, rng)
	}
	fit := framework.Estimate{Coefficients: data.Plain.Solve(y, nil), Warnings: data.Plain.Warnings()}
	fit.Permutation, err = data.Partition.MatchFitted(ctx, p.Y, p.X, fit.Coefficients)
	return fit, err
}
