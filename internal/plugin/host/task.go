package host

import (
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Task is a dataset encoded once for all the estimators of a trial.
type Task struct {
	Data *synth.Dataset
	x, y *wire.Matrix
}

// NewTask encodes data.
func NewTask(data *synth.Dataset) *Task {
	return &Task{Data: data, x: wire.NewMatrix(data.X), y: wire.NewMatrix(data.Y)}
}

// request holds only the truth that the estimator asked for.
func (t *Task) request(e *Estimator) *wire.FitRequest {
	truth := &wire.Truth{}
	if e.Told.B {
		truth.B = wire.NewMatrix(t.Data.B)
	}
	if e.Told.Permutation {
		truth.Permutation = wire.NewPermutation(t.Data.Permutation)
	}
	if e.Told.Sigma {
		truth.Sigma = new(t.Data.Sigma)
	}
	if e.Told.H {
		truth.H = new(int64(t.Data.H))
	}
	return &wire.FitRequest{Estimator: e.Name, Params: e.Values, X: t.x, Y: t.y, Seed: t.Data.EstimatorSeed, Truth: truth}
}

// WarmUp is the small problem that every process is given first.
func WarmUp() *Task { return NewTask(synth.Draw(synth.PaperCell(32, 4, 4, 4, 100), 0, -1)) }
