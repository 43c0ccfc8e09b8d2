package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// StudyOptions are shared by the commands that fit trials. They override any study file.
type StudyOptions struct {
	Estimators, Metrics setting.Value
	// Data has the data parameters, and how to read a data file.
	Data study.Grid
	study.Settings

	// Out is the folder of stored results.
	Out         setting.Value
	RetryFailed bool
	Rerun       setting.Value

	// searching means that trials will be fitted in other cells than the study's, sharded that
	// other runs share them, and inSuite that Rerun may name another set-up's estimators.
	searching, sharded, inSuite bool
}

// bench is a study with its estimators, its stored results and a runner.
type bench struct {
	App
	*study.Study
	spec       study.Spec
	options    StudyOptions
	estimators []*host.Estimator
	generators *generators
	scorers    scorers
	// out is "" if nothing is stored.
	out   string
	shard runner.Shard

	stored  *store.Results
	ledger  *lineage.Ledger
	runner  *runner.Runner
	writer  *store.Writer
	display *progress.Display
}

// newBench finds all that is wrong with a study before any work starts. It writes nothing until begin.
func (a App) newBench(ctx context.Context, file study.Spec, options StudyOptions) (*bench, error) {
	b := &bench{App: a, options: options, out: options.Out.Text, display: progress.New(a.Stderr)}
	b.generators = a.newGenerators()
	b.generators.checksSeeds = true
	needsFolder := options.RetryFailed || options.Rerun.IsSet() || options.KeepEstimates.IsSet()
	if b.out == "" && (options.Out.IsSet() || needsFolder) {
		return nil, errors.New("name the folder of stored results with --out RESULTS")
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
	hostOptions := b.hostOptions()
	hostOptions.Used = b.used
	b.runner = runner.New(runner.Config{
		Source: b.generators.source(b.Study), Scorers: b.scorers.all(), Archive: &archive{bench: b},
		Workers: b.Workers, Host: hostOptions,
		Known: &b.stored.Records, RetryFailed: options.RetryFailed, Save: b.save, Observer: b.display,
	})
	return b, nil
}

func (b *bench) resolveStudy(ctx context.Context, file study.Spec) error {
	estimators, errEstimators := catalog.ParseList(b.options.Estimators)
	metrics, errMetrics := catalog.ParseList(b.options.Metrics)
	err := cmp.Or(errEstimators, errMetrics)
	if err != nil {
		return err
	}
	b.spec = file.Override(study.Spec{
		Grids: []study.Grid{b.options.Data}, Estimators: estimators, Metrics: metrics, Settings: b.options.Settings,
	})
	b.Study, err = b.generators.resolve(ctx, b.spec)
	if err != nil {
		return err
	}
	for _, note := range b.Notes {
		b.sayf("%s", note)
	}
	return nil
}

func (b *bench) resolveEstimators(ctx context.Context) (err error) {
	specs := b.spec.Estimators
	if specs == nil && len(b.Files) > 0 {
		specs = ownSpecs(b.Defaults.File)
	} else if specs == nil {
		specs = ownSpecs(b.Defaults.Synthetic)
	}
	b.estimators, err = b.resolve(ctx, specs, b.spec.Settings)
	if err != nil {
		return err
	}
	if err := b.CheckSize(len(b.estimators)); err != nil {
		return err
	}
	busyWorkers := min(b.Workers, len(b.Cells)*b.Trials)
	return runner.CheckMemory(b.Cells, len(b.estimators), busyWorkers)
}

func (b *bench) resolveMetrics(ctx context.Context) (err error) {
	b.scorers, err = b.resolveScorers(ctx, b.spec.WantedMetrics(), b.spec.Settings)
	if err != nil {
		return err
	}
	return b.checkClaimedMetrics()
}

// otherPlugins lists the generators and the metric plugins.
func (b *bench) otherPlugins() []*host.Estimator {
	return slices.Concat(b.generators.all, b.scorers.plugins)
}

func (b *bench) hostOptions() host.Options {
	return host.Options{Threads: b.Threads, Timeout: b.Timeout}
}

func (b *bench) save(source record.Source, e plugin.Estimator, o record.Outcome) error {
	if b.writer == nil {
		return nil
	}
	return b.writer.Append(source, e, o)
}

// begin records the run's provenance. An adaptive run may stop short of its trials.
func (b *bench) begin(adaptive bool) (err error) {
	b.announceUnchecked()
	if b.out != "" {
		b.announceStored()
		b.writer, err = store.Create(b.out, b.provenance(adaptive))
	}
	return err
}

func (b *bench) provenance(adaptive bool) store.Run {
	run := store.Run{
		Version: b.Version, StudyText: b.spec.Text, Shard: b.shard.String(),
		Generator: synth.Version, Seed: b.Seed, Trials: b.Trials, Adaptive: adaptive, Alpha: b.Alpha,
		Timeout: b.Timeout.String(), Machine: runner.ThisMachine(b.Threads, b.Workers),
		Cells: b.Cells, Files: map[string]store.Reading{}, Renamed: store.FormerNames(b.Files), Uses: b.ledger.Uses(),
		Vary: b.vary(), GridNames: store.NewGridNames(b.Cells, b.GridNames),
	}
	if len(b.Claims) > 0 {
		for _, cell := range b.Cells {
			run.Sizes = append(run.Sizes, b.WrittenSizes(cell))
		}
	}
	if b.writer != nil {
		run.ID = b.writer.ID()
	}
	if b.spec.Path != "" {
		run.Study = filepath.Base(b.spec.Path)
	}
	for name, reading := range b.Readings {
		reading.File.Text, _ = filepath.Abs(reading.File.Text) // It has just been read.
		run.Files[name] = reading.Texts()
	}
	run.Estimators = b.runPlugins(b.estimators)
	run.Plugins = b.runPlugins(b.otherPlugins())
	for _, s := range b.scorers.all() {
		run.Metrics = append(run.Metrics, store.RunMetric{ID: s.ID, Label: s.Label, Higher: s.Higher, Lower: s.Lower})
	}
	return run
}

func (b *bench) runPlugins(plugins []*host.Estimator) (stored []store.RunEstimator) {
	for _, p := range plugins {
		e := store.NewEstimator(p.In(b.Cells...))
		stored = append(stored, store.RunEstimator{Estimator: e, File: p.Plugin.File})
	}
	return stored
}

// end stops the plugins and closes the store. The run is over, with this error.
func (b *bench) end(ctx context.Context, runErr error) error {
	b.display.Clear()
	if runErr == nil {
		runErr = b.confirm(ctx)
	}
	b.runner.Close()
	if b.writer == nil {
		return runErr
	}
	if err := errors.Join(runErr, b.writer.Close()); err != nil {
		return err
	}
	b.statusf("%s: %s", b.out, doc.Count(b.display.Recorded, "new record"))
	return nil
}

func (b *bench) labels() (labels []string) {
	for _, e := range b.estimators {
		labels = append(labels, e.Label)
	}
	return labels
}

func (b *bench) labelled(label string) *host.Estimator {
	return b.estimators[slices.IndexFunc(b.estimators, func(e *host.Estimator) bool { return e.Label == label })]
}

// inputs are the files that no output may replace.
func (b *bench) inputs() []string {
	files := append(b.stored.Inputs(), b.spec.Path)
	for _, reading := range b.Readings {
		files = append(files, reading.File.Text)
	}
	return append(files, pluginFiles(slices.Concat(b.estimators, b.otherPlugins()))...)
}

// requests asks for the whole study, or for its shard.
func (b *bench) requests() (requests []runner.Request) {
	for _, cell := range b.Cells {
		requests = append(requests, runner.Request{Cell: cell, Estimators: b.estimators, Trials: b.Trials})
	}
	b.shard.Deal(requests)
	return requests
}

// trialSource lets an analysis ask for trials, and fits those that are not stored.
func (b *bench) trialSource(ctx context.Context) analysis.Source {
	return func(needs []analysis.Need) ([]record.Series, error) {
		requests := make([]runner.Request, len(needs))
		for i, need := range needs {
			estimators := []*host.Estimator{b.labelled(need.Label)}
			requests[i] = runner.Request{Cell: need.Cell, Estimators: estimators, Trials: need.Trials}
		}
		return b.runner.Run(ctx, requests)
	}
}
