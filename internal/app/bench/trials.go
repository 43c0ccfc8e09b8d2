package bench

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/app/results"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/interrupt"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/pluginreport"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Requests asks for the whole study, or for its shard.
func (b *Bench) Requests() (requests []runner.Request) {
	for _, cell := range b.Cells {
		requests = append(requests, runner.Request{Cell: cell, Estimators: b.Estimators, Trials: b.Trials})
	}
	b.Shard.Deal(requests)
	return requests
}

// TrialSource lets an analysis ask for trials, and fits those that are not stored.
func (b *Bench) TrialSource(ctx context.Context) analysis.Source {
	return func(needs []analysis.Need) ([]record.Series, error) {
		requests := make([]runner.Request, len(needs))
		for i, need := range needs {
			estimators := []*host.Estimator{b.labelled(need.Label)}
			requests[i] = runner.Request{Cell: need.Cell, Estimators: estimators, Trials: need.Trials}
		}
		return b.Runner.Run(ctx, requests)
	}
}

// Run fits the whole study or its shard, or enough of it to reach the precision. After an error, the
// series hold what was finished.
func (b *Bench) Run(ctx context.Context) (series []record.Series, err error) {
	err = b.Record(ctx, b.Precision > 0, func() (err error) {
		if b.Precision == 0 {
			series, err = b.Runner.Run(ctx, b.Requests())
		} else {
			isPrecise := func(s record.Series) bool { return summary.Precise(s, b.Precision) }
			series, err = b.Runner.RunUntil(ctx, b.Requests(), isPrecise)
		}
		interrupt.AllowTime(ctx)
		return err
	})
	return series, err
}

// Summarize is the report on what was run.
func (b *Bench) Summarize(series []record.Series, medians bool) summary.Report {
	options := summary.Options{
		Versus: b.Versus.Text, Yardstick: b.Defaults.Yardstick, Precision: b.Precision, Replay: b.replayCommand,
		GridNames: b.GridNames, Medians: medians,
	}
	if b.Shard.Count == 0 {
		return summary.Summarize(series, options)
	}
	othersShare := func(s record.Series) bool {
		return len(s.Outcomes)+s.Missing == 0 || s.Choice != nil && !s.Choice.Made()
	}
	result := summary.Summarize(slices.DeleteFunc(slices.Clone(series), othersShare), options)
	note := fmt.Sprintf("This is shard %v alone; compare report shows the whole study.", b.Shard)
	result.Notes = append(result.Notes, note)
	return result
}

// Forecast times a small pilot, and says what a run would do.
func (b *Bench) Forecast(ctx context.Context) (doc.Document, error) {
	defer b.Runner.Close()
	b.AnnounceStored()
	forecast, err := b.Runner.Forecast(ctx, b.Requests())
	if err != nil {
		return nil, err
	}
	return pluginreport.Forecast(forecast, b.Workers, b.Precision > 0), nil
}

// replayCommand spells out the cell if there are no stored results to find it in.
func (b *Bench) replayCommand(s record.Series, trial int) string {
	settings := b.Spec.Settings
	if b.Out != "" {
		return results.ReplayCommand([]string{b.Out}, s.Label, s.Source, trial, results.ReplayedFlags(settings)...)
	}
	e := b.labelled(s.Label)
	if s.Choice != nil {
		e = b.candidates(e)[s.Choice.Index]
	}
	more := results.ReplayedFlags(settings.Override(study.Settings{Interpreters: catalog.OwnInterpreter(e.Plugin)}))
	reading := b.Readings[s.Cell.File()]
	for _, name := range slices.Sorted(maps.Keys(reading)) {
		if name != data.FileAxis {
			more = append(more, "--"+data.FlagName(name)+"="+reading[name].Text)
		}
	}
	s.Cell = s.Cell.With(data.FileAxis, reading.File())
	if g := b.generators.Source(b.Study).Generators[s.Cell.Generator()]; g != nil {
		s.Cell = s.Cell.With(data.GeneratorAxis, catalog.Parse(g.Spec).Plugin)
	}
	return results.ReplayCommand(nil, e.Spec, s.Source, trial, more...)
}
