// Package runner delivers records: from those it already has where it can, and
// otherwise by drawing trials and fitting them.
//
// A [Request] goes in, and a [record.Series] for each of its estimators comes out. Start reading at [Runner.Run],
// which plans the missing fits and hands them to the workers one dataset at a time.
package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"unique"

	"golang.org/x/sync/errgroup"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Request asks for trials 0 to Trials−1 of some estimators in a cell.
type Request struct {
	Cell       data.Cell
	Estimators []*host.Estimator
	Trials     int
	// Shard narrows those trials. A cell's requests must agree on it.
	Shard Shard
}

// Config sets up a Runner.
type Config struct {
	Source  Source
	Scorers []Scorer
	// Tuned has the tunings, by the estimators that stand for them in requests.
	Tuned   map[*host.Estimator]*Tuned
	Archive Archive
	Workers int
	Host    host.Options
	// Known holds earlier records, and receives new ones.
	Known *record.Set
	// RetryFailed fits again the trials that Known has as failures, and scores again where a metric failed.
	RetryFailed bool
	// Save keeps each new record. An error from it ends the run.
	Save     func(record.Source, plugin.Estimator, record.Outcome) error
	Observer Observer
}

// Observer follows a run. Its methods are never called at the same time.
type Observer interface {
	// Planned announces further fits.
	Planned(fits int)
	// Finished reports one of them; the outcome is nil if it left no record.
	Finished(e plugin.Estimator, outcome *record.Outcome)
}

// Runner keeps its plugin processes from one Run to the next, until Close.
type Runner struct {
	config   Config
	machine  unique.Handle[record.Machine]
	sessions []*host.Session
	tuner    *Runner

	mu       sync.Mutex
	timeouts map[record.Key]int // in a row
	retried  map[record.Key]int // trials below this have had their retry
}

// New starts no process yet.
func New(config Config) *Runner {
	var sessions []*host.Session
	for range config.Workers {
		sessions = append(sessions, host.NewSession(config.Host))
	}
	r := withSessions(config, sessions)
	r.tuner = r.newTuner()
	return r
}

func withSessions(config Config, sessions []*host.Session) *Runner {
	return &Runner{
		config:   config,
		sessions: sessions,
		machine:  unique.Make(ThisMachine(config.Host.Threads, config.Workers)),
		timeouts: map[record.Key]int{},
		retried:  map[record.Key]int{},
	}
}

// Sessions has each worker's processes. They are idle between runs.
func (r *Runner) Sessions() []*host.Session { return r.sessions }

// Close stops all plugin processes.
func (r *Runner) Close() {
	var closing sync.WaitGroup
	for _, session := range r.sessions {
		closing.Go(session.Close)
	}
	closing.Wait()
}

// Run returns a series for each estimator of each request, in order. After an
// error, which may be ctx's, they hold what was finished.
func (r *Runner) Run(ctx context.Context, requests []Request) ([]record.Series, error) {
	err := r.tune(ctx, requests)
	if err == nil {
		err = r.fit(ctx, r.settled(requests...))
	}
	return r.collect(requests), err
}

// fit makes the records that the requests lack. None of their estimators is tuned.
func (r *Runner) fit(ctx context.Context, requests []Request) error {
	plan := r.plan(requests)
	r.config.Observer.Planned(plan.fits)
	defer wire.Ballast()()
	queue, release := newQueue(plan.batches(r.config.Source), r.sharesDraw)
	defer release()
	group, workCtx := errgroup.WithContext(ctx)
	for _, session := range r.sessions {
		group.Go(func() error {
			for job := range queue.jobs(workCtx) {
				if err := r.work(workCtx, session, job); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	for _, request := range requests {
		for _, e := range request.Estimators {
			key := r.key(request.Cell, e)
			r.retried[key] = max(r.retried[key], request.Trials)
		}
	}
	return cmp.Or(ctx.Err(), err)
}

func (r *Runner) key(cell data.Cell, e *host.Estimator) record.Key {
	source := record.Source{Generator: synth.Version, Seed: r.config.Source.Seed, Cell: cell}
	return record.Key{Source: source, Identity: e.Identity}
}

func (r *Runner) collect(requests []Request) (series []record.Series) {
	var scorers []*metric.Scorer
	for _, s := range r.config.Scorers {
		scorers = append(scorers, s.Scorer)
	}
	for _, request := range requests {
		for _, e := range request.Estimators {
			s := r.known(request, e)
			s.Outcomes = record.Between(s.Outcomes, 0, request.Trials)
			if request.Shard.Count > 0 {
				inOtherShard := func(o record.Outcome) bool { return !request.Shard.Has(o.Trial) }
				s.Outcomes = slices.DeleteFunc(slices.Clone(s.Outcomes), inOtherShard)
			}
			s.Scorers = scorers
			s.Missing = request.Shard.size(request.Trials) - len(s.Outcomes)
			s.Skipped = s.Missing > 0 && r.skips(s.Key())
			series = append(series, s)
		}
	}
	return series
}

func (r *Runner) skips(key record.Key) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.timeouts[key] >= record.MaxTimeouts
}

// sharesDraw reports whether several of a batch's jobs will need its parts.
func (r *Runner) sharesDraw(jobs []job) bool {
	users := 0
	for _, j := range jobs {
		needsData := func(f fit) bool { return r.needsData(j.cell, f) }
		if j.cell.Generator() == "" && slices.ContainsFunc(j.fits, needsData) {
			users++
		}
	}
	return users > 1
}

func (r *Runner) needsData(cell data.Cell, f fit) bool {
	return f.unscored != nil || !r.skips(r.key(cell, f.Estimator))
}

// work gives one dataset to each estimator, in an order that rotates with the trial.
func (r *Runner) work(ctx context.Context, session *host.Session, job job) error {
	draw := sync.OnceValues(func() (Trial, error) { return r.config.Source.trialOf(ctx, session, job) })
	for i := range job.fits {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		f := job.fits[(i+job.trial)%len(job.fits)]
		var outcome *record.Outcome
		if r.needsData(job.cell, f) {
			trial, err := draw()
			if err != nil {
				return err
			}
			made, err := r.record(ctx, session, trial, f)
			if err != nil {
				return err
			}
			made.Trial = job.trial
			made.Drawn = trial.drawn
			outcome = &made
		}
		if err := r.finish(job.cell, f.Estimator, outcome); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) finish(cell data.Cell, e *host.Estimator, outcome *record.Outcome) error {
	key := r.key(cell, e)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.config.Observer.Finished(e.Estimator, outcome)
	if outcome == nil {
		return nil
	}
	if outcome.Status == record.Failed && outcome.Detail.Cause == plugin.CauseTimeout {
		r.timeouts[key]++
	} else if r.timeouts[key] < record.MaxTimeouts {
		delete(r.timeouts, key)
	}
	r.config.Known.Add(key, *outcome)
	return r.config.Save(key.Source, e.In(key.Cell), *outcome)
}
