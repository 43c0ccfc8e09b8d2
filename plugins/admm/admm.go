// Package admm seeks the maximum-likelihood permutation by splitting it in two.
// X and Y go in, and a permutation and its refit come out. Fit chooses the starts, and
// splitting.go iterates from each.
//
// # Method
//
// With P the projector onto X's columns and μ = 0, it repeats until Π₁ = Π₂:
//
//	Π₁ ← argmax ⟨Π, YYᵀ Π₂ P − μ + ρ Π₂⟩
//	Π₂ ← argmax ⟨Π, YYᵀ Π₁ P + μ + ρ Π₁⟩
//	μ  ← μ + ρ (Π₁ − Π₂)
//
// ρ is in units of ‖Y‖²_F / n. At the cap on iterations it returns its best iterate. At m = 1 the penalty holds close
// rows in the wrong order.
package admm

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/refit"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/trace"
)

var (
	start = framework.Parameter{
		Name:    "start",
		Default: "both",
		Summary: "sort, identity, or both, which keeps the smaller residual",
	}
	penalty = framework.Parameter{
		Name:    "rho",
		Default: "0.01",
		Summary: "the penalty ρ, in units of ‖Y‖²/n",
	}
	iterations = framework.Parameter{
		Name:    "iterations",
		Default: "100",
		Summary: "most rounds from each start",
	}
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

type settings struct {
	start  string
	rho    float64
	limit  int
	traced bool
}

func parse(params framework.Params) (settings, error) {
	from, errStart := params.Choice(start, "both", "sort", "identity")
	rho, errRho := params.Positive(penalty)
	limit, errLimit := params.Int(iterations, 1)
	traced, errTrace := trace.Wanted(params)
	return settings{from, rho, limit, traced}, errors.Join(errStart, errRho, errLimit, errTrace)
}

func (estimator) Describe(params framework.Params) (framework.Info, error) {
	_, err := parse(params)
	return framework.Info{
		Name:       "admm",
		Summary:    "Two copies of the permutation, matched in turn and pulled together by multipliers",
		Citation:   "Zhang, Slawski and Li, arXiv 1909.02496",
		Revision:   "1",
		Uses:       []string{framework.Blocks, framework.Trusted},
		Parameters: []framework.Parameter{start, penalty, iterations, trace.Parameter},
	}, err
}

func (estimator) Fit(ctx context.Context, p framework.Problem, params framework.Params) (framework.Estimate, error) {
	s, err := parse(params)
	if err != nil {
		return framework.Estimate{}, err
	}
	n, _ := p.X.Dims()
	rho := s.rho * math.Pow(mat.Norm(p.Y, 2), 2) / float64(n)
	split := splitting{given.New(p), rho}
	var starts [][]int
	if s.start != "sort" {
		starts = append(starts, assign.Identity(n))
	}
	if s.start != "identity" {
		sorted, err := refit.SortBothWays(ctx, split.Partition, rowSums(p.Y), rowSums(p.X), split.residual)
		if err != nil {
			return framework.Estimate{}, err
		}
		starts = append(starts, sorted)
	}
	var best framework.Estimate
	for _, from := range starts {
		fit, err := split.run(ctx, from, s.limit, trace.New(s.traced, p.X, p.Y))
		if err != nil {
			return framework.Estimate{}, err
		}
		if best.Permutation == nil || split.residual(fit.Permutation) < split.residual(best.Permutation) {
			best = fit
		}
	}
	best.Coefficients = split.Plain.Solve(p.Y, best.Permutation)
	best.Warnings = split.Plain.Warnings()
	return best, nil
}

func rowSums(m *mat.Dense) *mat.Dense {
	sums := make([]float64, m.RawMatrix().Rows)
	for i := range sums {
		sums[i] = floats.Sum(m.RawRowView(i))
	}
	return mat.NewDense(len(sums), 1, sums)
}
