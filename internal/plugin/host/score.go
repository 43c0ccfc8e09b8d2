package host

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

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
	request := &wire.ScoreRequest{Problem: task.request(m, plugin.Everything()), Estimate: answer.Encoded}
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
func (t *Task) Truth() Answer { return t.answer(t.Problem.Permutation, t.Problem.B) }

// Guess is the answer of an estimator that takes every row to be in place. Y must have all its rows.
func (t *Task) Guess() Answer {
	inPlace := assign.Identity(len(t.Problem.Permutation))
	return t.answer(inPlace, lsq.Factorize(t.Problem.X).Solve(t.Problem.Y, inPlace))
}

// answer takes parts that are known to have the right form.
func (t *Task) answer(permutation []int, coefficients *mat.Dense) Answer {
	answer, _ := t.Check(&wire.FitResponse{
		Permutation: wire.NewPermutation(permutation), Coefficients: wire.NewMatrix(coefficients), Converged: true,
	})
	return answer
}
