package host

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Task is a problem encoded once for all the estimators of a trial.
type Task struct {
	Problem *data.Problem
	x, y    *wire.Matrix
}

// NewTask encodes a problem.
func NewTask(problem *data.Problem) *Task {
	return &Task{Problem: problem, x: wire.NewMatrix(problem.X), y: wire.NewMatrix(problem.Y)}
}

// request holds only the inputs that the estimator asked for.
func (t *Task) request(e *Estimator) *wire.FitRequest {
	request := &wire.FitRequest{
		Estimator: e.Info.Name, Params: e.Values,
		X: t.x, Y: t.y, Seed: t.Problem.EstimatorSeed, Truth: &wire.Truth{},
	}
	for _, input := range plugin.Inputs {
		if e.Told.Has(input) {
			input.Send(request, t.Problem)
		}
	}
	return request
}

// WarmUp is the small problem that every process is given first. Its B is the identity, and its
// first rows have moved round in a ring.
func WarmUp() *Task {
	const n, p, moved, sigma = 32, 4, 4, 0.1
	rng := rand.New(rand.NewPCG(0, 0))
	problem := &data.Problem{
		X: mat.NewDense(n, p, nil), Y: mat.NewDense(n, p, nil), B: mat.NewDense(p, p, nil),
		Permutation: assign.Identity(n), Sigma: sigma, H: moved, EstimatorSeed: rng.Uint64N(1 << 31),
	}
	for i := range moved {
		problem.Permutation[i] = (i + 1) % moved
	}
	for j := range p {
		problem.B.Set(j, j, 1)
	}
	problem.X.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, problem.X)
	problem.Y.Apply(func(i, j int, _ float64) float64 {
		return problem.X.At(problem.Permutation[i], j) + sigma*rng.NormFloat64()
	}, problem.Y)
	return NewTask(problem)
}
