package host

import (
	"context"
	"errors"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Score has a metric measure an answer. If the metric fails, the response says why. An error
// means that the run cannot go on.
func (s *Session) Score(ctx context.Context, m *Estimator, task *Task, answer Answer) (*wire.ScoreResponse, error) {
	if err := s.Start(ctx, m); err != nil {
		return nil, err
	}
	proc := s.processes[m.processID()]
	proc.group.output.reset(false)
	response, err := s.requestScores(ctx, proc, m, task, answer.Encoded)
	if err == nil {
		response.Error = clip(response.Error)
		return response, nil
	}
	delete(s.processes, m.processID())
	if failure, ok := errors.AsType[*Failure](err); ok {
		return &wire.ScoreResponse{Error: failure.Message}, nil
	}
	return nil, err
}

func (s *Session) requestScores(
	ctx context.Context, proc *process, m *Estimator, task *Task, estimate *wire.FitResponse,
) (response *wire.ScoreResponse, err error) {
	request := &wire.ScoreRequest{Problem: task.request(m, plugin.Everything()), Estimate: estimate}
	err = s.request(ctx, proc, m, func(ctx context.Context) (err error) {
		response, err = proc.Score(ctx, request)
		return err
	})
	return response, err
}

// Truth is the answer of an estimator that is never wrong.
func (t *Task) Truth() Answer {
	answer, _ := t.Check(&wire.FitResponse{ // The truth has the right form.
		Permutation: wire.NewPermutation(t.Problem.Permutation), Coefficients: wire.NewMatrix(t.Problem.B),
		Converged: true,
	})
	return answer
}

// Guess is the answer of an estimator that takes every row to be in place. Y must have all its rows.
func (t *Task) Guess() Answer {
	inPlace := assign.Identity(len(t.Problem.Permutation))
	coefficients := lsq.Factorize(t.Problem.X).Solve(t.Problem.Y, inPlace)
	answer, _ := t.Check(&wire.FitResponse{ // It has the right form.
		Permutation: wire.NewPermutation(inPlace), Coefficients: wire.NewMatrix(coefficients), Converged: true,
	})
	return answer
}
