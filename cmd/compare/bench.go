package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// bench is a study with its estimators, its stored results and a runner.
type bench struct {
	*study.Study
	spec       study.Spec
	estimators []*host.Estimator
	out        string
	retry      bool
	searching  bool
	shard      runner.Shard
	stored     *store.Results
	runner     *runner.Runner
	ledger     *lineage.Ledger
	writer     *store.Writer
	display    *progress.Display
	stderr     io.Writer
}

// newBench finds all that is wrong with a study before any work starts. It writes
// nothing until begin.
func newBench(cmd *cobra.Command, file study.Spec) (*bench, error) {
	flags, err := specFromFlags(cmd.Flags())
	if err != nil {
		return nil, err
	}
	b := &bench{spec: file.Override(flags), stderr: cmd.ErrOrStderr(), display: progress.New(cmd.ErrOrStderr())}
	b.Study, err = b.spec.Resolve()
	if err != nil {
		return nil, err
	}
	for _, note := range b.Notes {
		fmt.Fprintln(b.stderr, report.Printable(note))
	}
	if b.spec.Estimators == nil && len(b.Files) > 0 {
		b.spec.Estimators, _ = parseEstimators(dataEstimators)
	}
	b.estimators, err = resolveEstimators(cmd.Context(), b.spec)
	if err != nil {
		return nil, err
	}
	if err := b.CheckSize(len(b.estimators)); err != nil {
		return nil, err
	}
	if err := runner.CheckMemory(b.Cells, len(b.estimators), min(b.Workers, len(b.Cells)*b.Trials)); err != nil {
		return nil, err
	}

	out, hasOut := flags.Options["out"]
	b.retry = flags.Options["retry-failed"].Text == "true"
	b.out = out.Text
	if b.out == "" && (hasOut || b.retry || flags.Options["rerun"].IsSet()) {
		return nil, errors.New("name the folder of stored results with --out RESULTS")
	}
	if err := b.setShard(); err != nil {
		return nil, err
	}
	var dirs []string
	if _, err := os.Stat(b.out); !errors.Is(err, fs.ErrNotExist) {
		dirs = append(dirs, b.out)
	}
	b.stored, err = store.ReadRenaming(b.Files.Renamed(), dirs...)
	if err != nil {
		return nil, err
	}
	if err := b.settle(cmd.Context()); err != nil {
		return nil, err
	}
	if err := b.checkExpected(); err != nil {
		return nil, err
	}
	b.runner = runner.New(runner.Config{
		Seed: b.Seed, Files: b.Files, Workers: b.Workers, Host: host.Options{Threads: b.Threads, Timeout: b.Timeout, Used: b.used},
		Known: &b.stored.Records, RetryFailed: b.retry, Save: b.save, Observer: b.display,
	})
	return b, nil
}

func (b *bench) save(source record.Source, e record.Estimator, o record.Outcome) error {
	if b.writer == nil {
		return nil
	}
	return b.writer.Append(source, e, o)
}

// begin records the run's provenance. An adaptive run may stop short of its trials.
func (b *bench) begin(adaptive bool) (err error) {
	if b.out != "" {
		b.announceStored()
		b.writer, err = store.Create(b.out, b.provenance(adaptive))
	}
	return err
}

func (b *bench) provenance(adaptive bool) store.Run {
	run := store.Run{
		Version: version(), StudyText: b.spec.Text, Shard: b.spec.Options["shard"].Text,
		Generator: synth.Version, Seed: b.Seed, Trials: b.Trials, Adaptive: adaptive, Timeout: b.Timeout.String(),
		Machine: runner.ThisMachine(b.Threads, b.Workers), Cells: b.Cells, Uses: b.ledger.Uses(),
		Renamed: b.Files.Renamed(), Alpha: b.Alpha,
	}
	if len(b.Claims) > 0 {
		run.Sizes = b.WrittenSizes()
	}
	if b.writer != nil {
		run.ID = b.writer.ID()
	}
	run.Files = map[string]map[string]string{}
	for name, reading := range b.Readings {
		run.Files[name] = map[string]string{}
		for key, v := range reading {
			run.Files[name][key] = v.Text
		}
		run.Files[name]["file"], _ = filepath.Abs(reading["file"].Text) // it has just been read
	}
	if b.spec.Path != "" {
		run.Study = filepath.Base(b.spec.Path)
	}
	for _, e := range b.estimators {
		run.Estimators = append(run.Estimators, store.RunEstimator{Estimator: store.NewEstimator(e.Estimator), File: e.Plugin.File})
	}
	return run
}

// end stops the plugins and closes the store. The run is over, with this error.
func (b *bench) end(runErr error) error {
	b.runner.Close()
	b.display.Clear()
	if b.writer == nil {
		return runErr
	}
	if err := b.writer.Close(); runErr != nil || err != nil {
		return errors.Join(runErr, err)
	}
	fmt.Fprintf(b.stderr, "%s: %s\n", b.out, report.Count(b.display.Recorded, "new record"))
	return nil
}

func (b *bench) labels() (labels []string) {
	for _, e := range b.estimators {
		labels = append(labels, e.Label)
	}
	return labels
}

func (b *bench) labelled(label string) *host.Estimator {
	return b.estimators[slices.Index(b.labels(), label)]
}

// inputs are the files that no output may replace.
func (b *bench) inputs() []string {
	files := []string{b.spec.Path}
	for _, reading := range b.Readings {
		files = append(files, reading["file"].Text)
	}
	return append(files, pluginFiles(b.estimators)...)
}

func pluginFiles(estimators []*host.Estimator) (files []string) {
	for _, e := range estimators {
		files = append(append(files, e.Plugin.File), e.Info.Sources...)
	}
	return files
}

// requests asks for the whole study, or for its shard.
func (b *bench) requests() (requests []runner.Request) {
	for _, cell := range b.Cells {
		requests = append(requests, runner.Request{Cell: cell, Estimators: b.estimators, Trials: b.Trials})
	}
	b.shard.Deal(requests)
	return requests
}
