// Package bench holds a study with all that it needs to run: its plugins, its stored results and a runner.
//
// Start at [Open]. A command then calls [Bench.Run], or asks for trials of its own within [Bench.Record].
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/wire"
)

var errNoFolder = errors.New("name the folder of stored results with --out RESULTS")

// Bench is a study that is ready to run.
type Bench struct {
	app.App
	*study.Study
	// Spec is the study as it was written, with the request laid over it.
	Spec       study.Spec
	Estimators []*host.Estimator
	Scorers    app.Scorers
	// Out is "" if nothing is stored.
	Out   string
	Shard runner.Shard

	Stored  *store.Results
	Ledger  *lineage.Ledger
	Runner  *runner.Runner
	Display *progress.Display

	request       Request
	tunings       map[string]*tuning // by label
	generators    *app.Generators
	writer        *store.Writer
	lostEstimates sync.Once
}

// Open finds all that is wrong with a study before any work starts. It writes nothing.
func Open(ctx context.Context, a app.App, file study.Spec, r Request) (*Bench, error) {
	benches, err := OpenAll(ctx, a, []study.Spec{file}, r)
	if err != nil {
		return nil, err
	}
	return benches[0], nil
}

// OpenAll is Open for studies that share a request. Under --rerun they all count the same earlier runs, so
// none sets aside another's records.
func OpenAll(ctx context.Context, a app.App, files []study.Spec, r Request) (benches []*Bench, err error) {
	if r.Out == "" && (r.RetryFailed || r.Rerun.IsSet() || r.KeepEstimates.IsSet()) {
		return nil, errNoFolder
	}
	if r.Shard.Count > 0 && r.Rerun.IsSet() {
		return nil, r.Rerun.Errorf("each shard would set aside the others' records; " +
			"give it to compare submit, or first to one short run")
	}
	for _, file := range files {
		b := &Bench{App: a, request: r, Out: r.Out, Shard: r.Shard, Display: progress.New(a.Stderr)}
		if err := b.resolve(ctx, file); err != nil {
			return nil, err
		}
		benches = append(benches, b)
	}
	if err := checkRerun(r.Rerun, benches); err != nil {
		return nil, err
	}
	for _, b := range benches {
		if err := b.openResults(ctx); err != nil {
			return nil, err
		}
	}
	if digest := Digest(benches); r.Expect != "" && r.Expect != digest {
		return nil, fmt.Errorf("the study, its data or a plugin has changed since this task was submitted "+
			"(%s, was %s); nothing was run; submit again", digest, r.Expect)
	}
	return benches, nil
}

// resolve lays the request over the file, and starts the plugins to learn what they are.
func (b *Bench) resolve(ctx context.Context, file study.Spec) (err error) {
	r := b.request
	file.Given = r.Given
	b.Spec = file.Override(study.Spec{
		Grids: []study.Grid{r.Data}, Estimators: r.Estimators, Metrics: r.Metrics, Settings: r.Settings,
	})
	b.generators = app.NewGenerators(b.App)
	b.generators.ChecksSeeds = true
	b.Study, err = b.generators.Resolve(ctx, b.Spec)
	if err != nil {
		return err
	}
	for _, note := range b.Notes {
		b.Sayf("%s", note)
	}

	specs := b.Spec.Estimators
	if specs == nil && len(b.Files) > 0 {
		specs = app.Builtins(b.Defaults.File)
	} else if specs == nil {
		specs = app.Builtins(b.Defaults.Synthetic)
	}
	if err := b.resolveEstimators(ctx, specs); err != nil {
		return err
	}
	busyWorkers := min(b.Workers, len(b.Cells)*b.Trials)
	errMemory := runner.CheckMemory(b.Cells, len(b.Estimators), busyWorkers)
	if err := cmp.Or(b.CheckSize(len(b.fitted())), errMemory); err != nil {
		return err
	}
	b.Scorers, err = b.ResolveScorers(ctx, b.Spec.WantedMetrics(), b.Spec.Settings)
	if err != nil {
		return err
	}
	if b.Shard.Count > 0 {
		err = b.CheckShardable()
	}
	return cmp.Or(b.checkClaimedMetrics(), b.checkTunings(), err)
}

// OtherPlugins lists the generators and the metric plugins.
func (b *Bench) OtherPlugins() []*host.Estimator {
	return slices.Concat(b.generators.All, b.Scorers.Plugins)
}

func (b *Bench) save(source record.Source, e plugin.Estimator, o record.Outcome) error {
	if b.writer == nil {
		return nil
	}
	return b.writer.Append(source, e, o)
}

// Record stores the run's provenance and the trials that work asks for, and then stops the plugins. An adaptive
// run may stop short of its trials.
func (b *Bench) Record(ctx context.Context, adaptive bool, work func() error) (err error) {
	b.announceUnchecked()
	if b.Out != "" {
		b.AnnounceStored()
		b.writer, err = store.Create(b.Out, b.Provenance(adaptive))
		if err != nil {
			return err
		}
		b.Ledger.Save = b.writer.SetUses
	}
	err = work()
	b.Display.Clear()
	if err == nil && b.Display.Recorded > 0 {
		// No plugin may have changed while the run was making records.
		err = b.Ledger.Confirm(ctx, b.Runner.Sessions())
	}
	b.Runner.Close()
	if b.writer == nil {
		return err
	}
	if err := errors.Join(err, b.writer.Close()); err != nil {
		return err
	}
	b.Statusf("%s: %s", b.Out, doc.Count(b.Display.Recorded, "new record"))
	return nil
}

// Keep stores an answer if the study asks for that. With Load, it makes a bench its runner's archive.
func (b *Bench) Keep(answer *wire.FitResponse) (*record.Kept, error) {
	if !b.KeepEstimates || b.writer == nil {
		return nil, nil
	}
	return b.writer.Keep(answer)
}

// Load returns nil for an answer that is lost.
func (b *Bench) Load(kept *record.Kept) *wire.FitResponse {
	answer, err := store.LoadEstimate(b.Out, kept)
	if err != nil {
		b.lostEstimates.Do(func() { b.Sayf("some kept estimates are lost, so their trials are fitted again: %v", err) })
		return nil
	}
	return answer
}

// Provenance is what the store keeps of the run.
func (b *Bench) Provenance(adaptive bool) store.Run {
	run := store.Run{
		Version: b.Version, StudyText: b.Spec.Text, Shard: b.Shard.String(),
		Generator: synth.Version, Seed: b.Seed, Trials: b.Trials, Adaptive: adaptive, Alpha: b.Alpha,
		Timeout: b.Host.Timeout.String(), Machine: runner.ThisMachine(b.Host.Threads, b.Workers),
		Cells: b.Cells, Files: map[string]store.Reading{}, Renamed: store.FormerNames(b.Files), Uses: b.Ledger.Uses(),
		GridNames: store.NewGridNames(b.Cells, b.GridNames),
	}
	if len(b.Lines) > 0 {
		run.Vary = b.Lines[0].Axis
	}
	if len(b.Claims) > 0 {
		for _, cell := range b.Cells {
			run.Sizes = append(run.Sizes, b.WrittenSizes(cell))
		}
	}
	if b.writer != nil {
		run.ID = b.writer.ID()
	}
	if b.Spec.Path != "" {
		run.Study = filepath.Base(b.Spec.Path)
	}
	for name, reading := range b.Readings {
		run.Files[name] = reading.Texts()
		run.Files[name][data.FileAxis], _ = filepath.Abs(reading.File()) // It has just been read.
	}
	run.Estimators = b.runEstimators()
	run.Plugins = b.runPlugins(b.OtherPlugins())
	for _, s := range b.Scorers.All() {
		run.Metrics = append(run.Metrics, *s.Scorer)
	}
	return run
}

func (b *Bench) labelled(label string) *host.Estimator {
	return b.Estimators[slices.IndexFunc(b.Estimators, func(e *host.Estimator) bool { return e.Label == label })]
}

// Inputs are the files that no output may replace.
func (b *Bench) Inputs() []string {
	files := append(b.Stored.Inputs(), b.Spec.Path)
	for _, reading := range b.Readings {
		files = append(files, reading.File())
	}
	return append(files, app.PluginFiles(slices.Concat(b.Estimators, b.OtherPlugins()))...)
}

func (b *Bench) runPlugins(plugins []*host.Estimator) (stored []store.RunEstimator) {
	for _, p := range plugins {
		e := store.NewEstimator(p.In(b.Cells...))
		stored = append(stored, store.RunEstimator{
			Estimator: e, File: p.Plugin.File, Interpreter: p.Plugin.Interpreter,
		})
	}
	return stored
}
