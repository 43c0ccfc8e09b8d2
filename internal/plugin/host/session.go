package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/grpc"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/wire"
)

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

func (e *Estimator) processID() string { return e.Plugin.ID() + "\x00" + e.Name }

// fitOnce is Fit without second attempts. It also returns how long the call took.
func (s *Session) fitOnce(ctx context.Context, e *Estimator, task *Task) (Answer, span, error) {
	if err := s.Start(ctx, e); err != nil {
		return Answer{}, span{}, err
	}
	proc := s.processes[e.processID()]
	proc.group.output.reset(false)
	elapsed := stopwatch()
	answer, err := s.ask(ctx, proc, e, task)
	if failure, ok := errors.AsType[*Failure](err); ok {
		task.explain(e, failure)
	}
	if err != nil {
		delete(s.processes, e.processID())
	}
	return answer, elapsed(), err
}

// ask stops the process unless it gives a valid answer.
func (s *Session) ask(ctx context.Context, proc *process, e *Estimator, task *Task) (Answer, error) {
	response, err := s.call(ctx, proc, e, task)
	if err != nil {
		return Answer{}, err
	}
	if response.Error != "" {
		defer proc.stop()
		return Answer{}, proc.fail(plugin.CauseError, clip(response.Error))
	}
	answer, err := check(response, task.Problem, slices.Contains(e.Info.Uses, framework.Foreign))
	if err != nil {
		defer proc.stop()
		return Answer{}, proc.fail(plugin.CauseInvalid, err.Error())
	}
	// In Go an unset Converged is false, so it counts only beside iterations. The bridge
	// sends false only when a script says so.
	answer.Capped = !answer.Converged && (answer.Iterations > 0 || e.Plugin.Script)
	return answer, nil
}

func (s *Session) call(ctx context.Context, proc *process, e *Estimator, task *Task) (*wire.FitResponse, error) {
	var response *wire.FitResponse
	err := s.request(ctx, proc, e, func(ctx context.Context) (err error) {
		request := task.request(e, e.Told.On(task.Problem))
		response, err = proc.Fit(ctx, request, grpc.ForceCodecV2(wire.Codec))
		return err
	})
	return response, err
}

// request makes a call, and reports what the plugin used for it.
func (s *Session) request(ctx context.Context, proc *process, e *Estimator, send func(context.Context) error) error {
	err := proc.call(ctx, s.options.Timeout, send)
	if err == nil || isFailure(err) {
		if errUsed := s.reportUses(proc, e); errUsed != nil {
			proc.stop()
			err = errUsed
		}
	}
	if changed, ok := errors.AsType[*uses.ChangedError](err); ok {
		err = ChangedError{Label: e.Label, File: changed.Path}
	}
	return err
}

func (s *Session) reportUses(proc *process, e *Estimator) error {
	if proc.log == nil || s.options.Used == nil || proc.reported[e] == proc.log.All.Size() {
		return nil
	}
	proc.reported[e] = proc.log.All.Size()
	return s.options.Used(e, proc.log.All)
}

// Runs reports whether the session has a process for the plugin.
func (s *Session) Runs(e *Estimator) bool { return s.processes[e.processID()] != nil }

// Start makes sure that the estimator's process is running, and has had a small problem, so that
// one-off costs stay out of the times. No trial has begun yet, so its error is never a *Failure.
func (s *Session) Start(ctx context.Context, e *Estimator) error {
	id := e.processID()
	if s.processes[id] != nil {
		return nil
	}
	proc, err := s.launch(ctx, e)
	timed := e.Plugin.Kind == wire.KindEstimator
	if err == nil && timed && !s.cold[id] {
		proc.group.output.reset(true)
		_, err = s.call(ctx, proc, e, WarmUp())
		if isFailure(err) {
			s.cold[id] = true
			proc, err = s.launch(ctx, e)
		}
	}
	if err == nil {
		s.processes[id] = proc
	}
	return err
}

// launch tries twice. The plugin has started before, so what stops it now is the machine's state.
func (s *Session) launch(ctx context.Context, e *Estimator) (*process, error) {
	proc, err := s.startVerified(ctx, e)
	if isFailure(err) {
		proc, err = s.startVerified(ctx, e)
	}
	if err == nil || errors.Is(err, ErrCutShort) || errors.As(err, new(ChangedError)) {
		return proc, err
	}
	// The cause is flattened to text, so that no caller takes it for the estimator's failure.
	return nil, fmt.Errorf("%s could not be started again (%s); no trial is held against it; "+
		"if the machine is short of memory or open files, use fewer --workers", e.Label, err.Error())
}

// startVerified makes sure that a plugin edited during a run adds nothing to it.
func (s *Session) startVerified(ctx context.Context, e *Estimator) (*process, error) {
	proc, err := start(ctx, e.Plugin, s.options, startTime)
	var current *Estimator
	if err == nil {
		current, err = proc.describe(ctx, e.Plugin, s.options, e.Info.Name, e.Values)
	}
	if err != nil {
		// A plugin that is half rewritten fails to start.
		if hash, errHash := e.Plugin.hash(e.Info); errHash == nil && hash != e.Hash() {
			return nil, ChangedError{Label: e.Label}
		}
		return nil, err
	}
	if current.Fingerprint != e.Hash() {
		proc.stop()
		return nil, ChangedError{Label: e.Label}
	}
	return proc, nil
}

// ChangedError stops a run whose records would otherwise come from two versions of a plugin.
type ChangedError struct {
	Label string
	// File is the one that changed, if that is known.
	File string
}

func (e ChangedError) Error() string {
	what := e.Label
	if e.File != "" {
		what = fmt.Sprintf("%s, which %s uses,", e.File, e.Label)
	}
	return what + " changed during the run; run again to use its new version"
}

func isFailure(err error) bool { return errors.As(err, new(*Failure)) }

// Close stops every process. The session can still be used.
func (s *Session) Close() {
	var closing sync.WaitGroup
	for _, proc := range s.processes {
		closing.Go(proc.dismiss)
	}
	closing.Wait()
	clear(s.processes)
}
