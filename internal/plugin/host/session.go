package host

import (
	"context"
	"errors"
	"fmt"
	"sync"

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

// Runs reports whether the session has a process for the plugin. Any failure stops that.
func (s *Session) Runs(e *Estimator) bool {
	proc := s.processes[e.processID()]
	return proc != nil && !proc.stopped
}

// Start makes sure that the estimator's process is running, and has had a small problem, so that
// one-off costs stay out of the times. No trial has begun yet, so its error is never a *Failure.
func (s *Session) Start(ctx context.Context, e *Estimator) error {
	_, err := s.process(ctx, e)
	return err
}

// process is Start, and returns the process.
func (s *Session) process(ctx context.Context, e *Estimator) (*process, error) {
	id := e.processID()
	if s.Runs(e) {
		return s.processes[id], nil
	}
	proc, err := s.launch(ctx, e)
	timed := e.Plugin.Kind == wire.KindEstimator
	if err == nil && timed && !s.cold[id] {
		proc.group.output.reset(true)
		_, err = proc.requestFit(ctx, e, WarmUp())
		if isFailure(err) {
			s.cold[id] = true
			proc, err = s.launch(ctx, e)
		}
	}
	if err == nil {
		s.processes[id] = proc
	}
	return proc, err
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
		current, err = proc.describe(ctx, e.Info.Name, e.Values)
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
