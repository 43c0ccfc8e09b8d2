package host

import (
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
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

// request holds only the inputs that are told.
func (t *Task) request(e *Estimator, told plugin.Told) *wire.FitRequest {
	request := &wire.FitRequest{Estimator: e.Info.Name, Params: e.Values, X: t.x, Y: t.y, Seed: t.Problem.EstimatorSeed}
	told.Send(request, t.Problem)
	// The sizes of X and Y do not show these tasks.
	for task, posed := range map[string]bool{
		framework.Foreign:    t.Problem.HasForeign(),
		framework.Repeated:   t.Problem.Poses(framework.Repeated),
		framework.Columnwise: t.Problem.Poses(framework.Columnwise),
	} {
		if posed {
			request.Inputs[task] = wire.NewMatrix(wire.Column([]int{1}))
		}
	}
	return request
}

// explain reminds the author of a failed script of any argument that had no value.
func (t *Task) explain(e *Estimator, failure *Failure) {
	var absent []string
	told := e.Told.On(t.Problem)
	for _, input := range plugin.Inputs() {
		if input.Form != plugin.FamilyName && e.Told.Has(input) && (!told.Has(input) || !input.In(t.Problem)) {
			absent = append(absent, input.Argument)
		}
	}
	if absent != nil && e.Plugin.Script && failure.Cause == plugin.CauseError {
		failure.Message += "; it was not told " + strings.Join(absent, " or ") + ", and got None, NULL or [] instead"
	}
}

// WarmUp is the small problem that every process is given first. Its B is the identity, and its
// first rows have moved round in a ring. It has all side information, for scripts that count on it.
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
	halves, trusted := make([]int, n), make([]bool, n)
	for i := n / 2; i < n; i++ {
		halves[i] = 1
		trusted[i] = i%2 == 0
	}
	problem.Side = data.Side{
		framework.Blocks: wire.Column(halves), framework.Trusted: wire.FlagColumn(trusted),
		framework.LinkScores: wire.Column(halves),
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
