// Package bench holds a study with all that it needs to run: its plugins, its stored results and a runner.
//
// Start at [Open]. A command then calls [Bench.Begin], asks for trials, and calls [Bench.End].
package bench

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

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

	request    Request
	generators *app.Generators
	writer     *store.Writer
}

// Open finds all that is wrong with a study before any work starts. It writes nothing until Begin.
func Open(ctx context.Context, a app.App, file study.Spec, r Request) (*Bench, error) {
	b := &Bench{App: a, request: r, Out: r.Out, Shard: r.Shard, Display: progress.New(a.Stderr)}
	b.generators = app.NewGenerators(a)
	b.generators.ChecksSeeds = true
	if b.Out == "" && (r.RetryFailed || r.Rerun.IsSet() || r.KeepEstimates.IsSet()) {
		return nil, errNoFolder
	}
	if err := b.resolveStudy(ctx, file); err != nil {
		return nil, err
	}
	if err := b.resolveEstimators(ctx); err != nil {
		return nil, err
	}
	if err := b.resolveMetrics(ctx); err != nil {
		return nil, err
	}
	if err := b.openResults(ctx); err != nil {
		return nil, err
	}
	hostOptions := b.Host
	hostOptions.Used = b.used
	b.Runner = runner.New(runner.Config{
		Source: b.generators.Source(b.Study), Scorers: b.Scorers.All(), Archive: &archive{bench: b},
		Workers: b.Workers, Host: hostOptions,
		Known: &b.Stored.Records, RetryFailed: r.RetryFailed, Save: b.save, Observer: b.Display,
	})
	return b, b.checkShard()
}

func (b *Bench) resolveStudy(ctx context.Context, file study.Spec) (err error) {
	r := b.request
	file.Given = r.Given
	b.Spec = file.Override(study.Spec{
		Grids: []study.Grid{r.Data}, Estimators: r.Estimators, Metrics: r.Metrics, Settings: r.Settings,
	})
	b.Study, err = b.generators.Resolve(ctx, b.Spec)
	if err != nil {
		return err
	}
	for _, note := range b.Notes {
		b.Sayf("%s", note)
	}
	return nil
}

func (b *Bench) resolveEstimators(ctx context.Context) (err error) {
	specs := b.Spec.Estimators
	if specs == nil && len(b.Files) > 0 {
		specs = app.Builtins(b.Defaults.File)
	} else if specs == nil {
		specs = app.Builtins(b.Defaults.Synthetic)
	}
	b.Estimators, err = b.Resolve(ctx, specs, b.Spec.Settings)
	if err != nil {
		return err
	}
	if err := b.CheckSize(len(b.Estimators)); err != nil {
		return err
	}
	busyWorkers := min(b.Workers, len(b.Cells)*b.Trials)
	return runner.CheckMemory(b.Cells, len(b.Estimators), busyWorkers)
}

func (b *Bench) resolveMetrics(ctx context.Context) (err error) {
	b.Scorers, err = b.ResolveScorers(ctx, b.Spec.WantedMetrics(), b.Spec.Settings)
	if err != nil {
		return err
	}
	return b.checkClaimedMetrics()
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

// Begin records the run's provenance. An adaptive run may stop short of its trials.
func (b *Bench) Begin(adaptive bool) (err error) {
	b.announceUnchecked()
	if b.Out != "" {
		b.AnnounceStored()
		b.writer, err = store.Create(b.Out, b.Provenance(adaptive))
	}
	return err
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
	run.Estimators = b.runPlugins(b.Estimators)
	run.Plugins = b.runPlugins(b.OtherPlugins())
	for _, s := range b.Scorers.All() {
		run.Metrics = append(run.Metrics, *s.Scorer)
	}
	return run
}

func (b *Bench) runPlugins(plugins []*host.Estimator) (stored []store.RunEstimator) {
	for _, p := range plugins {
		e := store.NewEstimator(p.In(b.Cells...))
		stored = append(stored, store.RunEstimator{Estimator: e, File: p.Plugin.File})
	}
	return stored
}

// End stops the plugins and closes the store. The run is over, with this error.
func (b *Bench) End(ctx context.Context, runErr error) error {
	b.Display.Clear()
	if runErr == nil {
		runErr = b.confirm(ctx)
	}
	b.Runner.Close()
	if b.writer == nil {
		return runErr
	}
	if err := errors.Join(runErr, b.writer.Close()); err != nil {
		return err
	}
	b.Statusf("%s: %s", b.Out, doc.Count(b.Display.Recorded, "new record"))
	return nil
}

// Labels lists the estimators'.
func (b *Bench) Labels() (labels []string) {
	for _, e := range b.Estimators {
		labels = append(labels, e.Label)
	}
	return labels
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
