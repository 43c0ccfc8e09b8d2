package host

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Score has a metric measure an answer. If the metric fails, the response says why. An error
// means that the run cannot go on.
func (s *Session) Score(ctx context.Context, m *Estimator, task *Task, answer Answer) (*wire.ScoreResponse, error) {
	proc, err := s.process(ctx, m)
	if err != nil {
		return nil, err
	}
	proc.group.output.reset(false)
	request := &wire.ScoreRequest{
		Problem: task.request(m, plugin.Everything()), Estimate: answer.Encoded, Extras: task.Problem.Extras,
	}
	response, err := ask(ctx, proc, m, proc.Score, request)
	if failure, ok := errors.AsType[*Failure](err); ok {
		return &wire.ScoreResponse{Error: failure.Message}, nil
	}
	if err == nil {
		response.Error = clip(response.Error)
	}
	return response, err
}

// Truth is the answer of an estimator that is never wrong.
func (t *Task) Truth() Answer {
	return t.answer(t.Problem.Permutation, t.Problem.ColumnPermutations, t.Problem.B)
}

// Guess is the answer of an estimator that takes every row to be in place, and any beyond those of X to be foreign.
func (t *Task) Guess() Answer {
	n, p := t.Problem.X.Dims()
	rows, m := t.Problem.Y.Dims()
	both := min(n, rows)
	x := t.Problem.X.Slice(0, both, 0, p).(*mat.Dense)
	y := t.Problem.Y.Slice(0, both, 0, m).(*mat.Dense)
	inPlace := assign.Identity(both)
	foreign := slices.Repeat([]int{framework.NoPartner}, rows-both)
	return t.answer(slices.Concat(inPlace, foreign), nil, lsq.Factorize(x).Solve(y, inPlace))
}

// answer takes parts that are known to have the right form.
func (t *Task) answer(shared []int, columns [][]int, coefficients *mat.Dense) Answer {
	answer, _ := t.Check(&wire.FitResponse{
		Permutation: wire.NewPermutation(shared), ColumnPermutations: wire.NewPermutations(columns),
		Coefficients: wire.NewMatrix(coefficients), Converged: true,
	})
	return answer
}
