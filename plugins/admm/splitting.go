package admm

import (
	"context"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/trace"
)

type splitting struct {
	*given.Data
	rho float64
}

// run repeats, with P the projector onto X's columns, until Π₁ = Π₂:
//
//	Π₁ ← argmax ⟨Π, YYᵀ Π₂ P − μ + ρ Π₂⟩
//	Π₂ ← argmax ⟨Π, YYᵀ Π₁ P + μ + ρ Π₁⟩
//	μ  ← μ + ρ (Π₁ − Π₂)
//
// At the limit it returns the iterate with the smallest residual. The trace follows Π₂.
func (s splitting) run(
	ctx context.Context, second []int, limit int, recorder *trace.Recorder,
) (fit framework.Estimate, err error) {
	mu := make(multipliers, len(second))
	least := math.Inf(1)
	forFirst, forSecond := s.Partition.Matcher(), s.Partition.Matcher()
	for fit.Iterations < limit {
		first, err := s.step(ctx, forFirst, second, mu, -1)
		if err != nil {
			return fit, err
		}
		second, err = s.step(ctx, forSecond, first, mu, 1)
		if err != nil {
			return fit, err
		}
		fit.Iterations++
		recorder.Add(second)
		if slices.Equal(first, second) {
			fit.Permutation = first
			fit.Converged = true
			break
		}
		for i := range mu {
			mu.add(i, first[i], 1)
			mu.add(i, second[i], -1)
		}
		for _, perm := range [][]int{first, second} {
			residual := s.residual(perm)
			if !(residual >= least) { // A residual of NaN still leaves an answer.
				fit.Permutation = perm
				least = residual
			}
		}
	}
	fit.Trace = recorder.Trace()
	return fit, nil
}

// step uses YYᵀ·Π·P = Y·(X·B)ᵀ, where B is the refit on Π.
func (s splitting) step(
	ctx context.Context, matcher *assign.Matcher, other []int, mu multipliers, sign float64,
) ([]int, error) {
	scores := assign.Fitted(s.Y, s.X, s.Plain.Solve(s.Y, other))
	for i, j := range other {
		scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: j, Value: s.rho})
		for _, e := range mu[i] {
			scores.Sparse = append(scores.Sparse, assign.Entry{Row: i, Col: e.Col, Value: sign * s.rho * e.Value})
		}
	}
	return matcher.Solve(ctx, scores)
}

func (s splitting) residual(perm []int) float64 { return s.Plain.Residual(s.Y, perm) }

// multipliers is μ/ρ by row, without its zeros.
type multipliers [][]assign.Entry

func (mu multipliers) add(row, col int, value float64) {
	t := slices.IndexFunc(mu[row], func(e assign.Entry) bool { return e.Col == col })
	if t < 0 {
		mu[row] = append(mu[row], assign.Entry{Row: row, Col: col, Value: value})
		return
	}
	mu[row][t].Value += value
	if mu[row][t].Value == 0 {
		mu[row] = slices.Delete(mu[row], t, t+1)
	}
}
