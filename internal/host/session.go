package host

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc"

	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/synth"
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

// Session is one worker's plugin processes, one for each estimator whatever its
// parameters. It is not safe for concurrent use.
type Session struct {
	options   Options
	processes map[string]*process
	// cold marks estimators that did not survive the warm-up.
	cold map[string]bool
}

// NewSession starts no process until one is needed.
func NewSession(options Options) *Session {
	return &Session{options: options, processes: map[string]*process{}, cold: map[string]bool{}}
}

// Fit returns a checked answer. The error is a *Failure if the plugin is at
// fault, after which the next Fit starts it afresh. Any other error but
// ErrCutShort means that the run cannot go on.
func (s *Session) Fit(ctx context.Context, e *Estimator, task *Task) (Answer, error) {
	if err := s.Start(ctx, e); err != nil {
		return Answer{}, err
	}
	id := e.processID()
	proc := s.processes[id]
	delete(s.processes, id)
	proc.group.output.reset(false)
	response, err := s.fit(ctx, proc, e, task)
	if err != nil {
		return Answer{}, err
	}
	if response.Error != "" {
		return Answer{}, proc.fail(record.CauseError, clip(response.Error))
	}
	answer, err := check(response, task.Data)
	if err != nil {
		return Answer{}, proc.fail(record.CauseInvalid, err.Error())
	}
	s.processes[id] = proc
	return answer, nil
}

// Start makes sure that the estimator's process is running. Its errors are Fit's.
func (s *Session) Start(ctx context.Context, e *Estimator) error {
	if s.processes[e.processID()] != nil {
		return nil
	}
	proc, err := s.startWarm(ctx, e)
	if err == nil {
		s.processes[e.processID()] = proc
	}
	return err
}

func (e *Estimator) processID() string { return e.Plugin.ID() + "\x00" + e.Name }

func (s *Session) fit(ctx context.Context, proc *process, e *Estimator, task *Task) (response *wire.FitResponse, err error) {
	err = proc.call(ctx, s.options.Timeout, func(ctx context.Context) error {
		response, err = proc.Fit(ctx, task.request(e), grpc.ForceCodecV2(wire.Codec))
		return err
	})
	return response, err
}

// startWarm starts a process and gives it a small problem, so that one-off costs
// stay out of the times. What goes wrong on that problem is held against no trial.
func (s *Session) startWarm(ctx context.Context, e *Estimator) (*process, error) {
	proc, err := s.startVerified(ctx, e)
	if err != nil || s.cold[e.processID()] {
		return proc, err
	}
	proc.group.output.reset(true)
	_, err = s.fit(ctx, proc, e, NewTask(synth.Draw(synth.PaperCell(32, 4, 4, 4, 100), 0, -1)))
	if _, failed := errors.AsType[*Failure](err); failed {
		s.cold[e.processID()] = true
		return s.startVerified(ctx, e)
	}
	return proc, err
}

// startVerified makes sure that a plugin edited during a run adds nothing to it.
func (s *Session) startVerified(ctx context.Context, e *Estimator) (*process, error) {
	changed := fmt.Errorf("%s changed during the run; run again to use its new version", e.Label)
	proc, err := start(ctx, e.Plugin, s.options, startTime)
	var current *Estimator
	if err == nil {
		current, err = proc.describe(ctx, e.Plugin, e.Name, e.Values)
	}
	if err != nil {
		// A plugin that is half rewritten fails to start, and that is no result.
		if fingerprint, _ := e.Plugin.fingerprint(e.Info); fingerprint != e.Fingerprint {
			return nil, changed
		}
		return nil, err
	}
	if current.Identity != e.Identity {
		proc.stop()
		return nil, changed
	}
	return proc, nil
}

// Close stops every process. The session can still be used.
func (s *Session) Close() {
	for _, proc := range s.processes {
		proc.stop()
	}
	clear(s.processes)
}
