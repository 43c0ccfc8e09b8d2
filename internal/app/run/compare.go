// Package run is the commands that run one study: compare itself, compare run and compare check.
//
// Start at [Compare].
package run

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/app/show"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Request is that of compare and compare run.
type Request struct {
	bench.Request
	DryRun bool
	HTML   string
	View   show.View
}

// Options lists its settings.
func (r *Request) Options(defaults app.Defaults) []setting.Option {
	return slices.Concat(
		r.StudyOptions(defaults), r.RunOptions("precision", "alpha"), r.ShardOptions(),
		setting.Under(setting.OutputGroup, r.Settings.Options("versus")...),
		[]setting.Option{DryRunOption(&r.DryRun), show.PageOption(&r.HTML)}, r.View.Options(),
	)
}

// DryRunOption asks for a forecast in place of a run.
func DryRunOption(dryRun *bool) setting.Option {
	option := setting.Toggle(dryRun, "dry_run", "time a small pilot, and say what a run would do")
	return setting.Under(setting.RunningGroup, option)[0]
}

// Compare runs a study, shows its summary, and writes its figures.
func Compare(ctx context.Context, a app.App, r Request) error {
	file, err := r.Load()
	if err != nil {
		return err
	}
	b, err := bench.Open(ctx, a, file.Wanting(r.View.Metric), r.Request)
	if err != nil {
		return err
	}
	drawn := group.Keys(b.Spec.Figures, func(f study.Figure) setting.Value { return f.Metric })
	figures, err := show.CheckFigures(b.Spec.Figures, b.KnownMetrics(drawn...), b.Inputs()...)
	errVersus := show.CheckVersus(b.Versus, app.Labels(b.Estimators))
	style := show.StyleOf(file)
	figures = show.Styled(figures, style)
	errStyle := show.CheckStyle(style, figures, app.Labels(b.Estimators), file.Tables != nil || r.HTML != "")
	if err := cmp.Or(errVersus, checkView(b, r), err, errStyle, checkTables(b), b.CheckPage(r.HTML)); err != nil {
		return err
	}
	if r.DryRun {
		forecast, err := b.Forecast(ctx)
		if err != nil {
			return err
		}
		return a.ShowDocument(forecast)
	}

	series, errRun := b.Run(ctx)
	if series == nil || errors.Is(errRun, lineage.ErrMixed) {
		return errRun
	}
	result := b.Summarize(series, r.View.Medians.Is)
	output, err := r.View.Output(result)
	if err == nil {
		err = a.Show(show.Captioned(output, r.View.Captions, style.Names))
	}
	if err := errors.Join(errRun, err); err != nil {
		return err
	}
	if b.Shard.Count > 0 {
		figures, file.Tables = nil, nil // They need every shard's results.
	}
	errFiles := errors.Join(show.WriteTables(a, file, result), show.DrawFigures(a, figures, result))
	if err := errors.Join(errFiles, writePage(b, r, series, result)); err != nil {
		return err
	}
	return app.FailedEveryTrial(result.AlwaysFailed())
}

// checkView refuses, before any work, a table that the study's results could not fill.
func checkView(b *bench.Bench, r Request) error {
	v := r.View
	if v.Metric.IsSet() && !v.By.IsSet() {
		return v.Metric.Errorf("this chooses what the table of --by shows; --metrics adds metrics to the usual ones")
	}
	if !v.By.IsSet() {
		return v.Check(r.Versus)
	}
	return cmp.Or(v.Check(r.Versus), figure.CheckTable(v.By, v.Metric, plannedReport(b, v.Metric)))
}

func checkTables(b *bench.Bench) error {
	if b.Spec.Tables == nil {
		return nil
	}
	metrics := group.Keys(b.Spec.Tables, func(t study.Table) setting.Value { return t.Metric })
	return show.CheckTables(b.Spec.Tables, plannedReport(b, metrics...), b.Inputs()...)
}

// plannedReport has the study's rows, without values.
func plannedReport(b *bench.Bench, metrics ...setting.Value) summary.Report {
	planned := summary.Report{Metrics: b.KnownMetrics(metrics...)}
	for _, cell := range b.Cells {
		var block summary.Block
		block.Cell = cell
		for _, e := range b.Estimators {
			block.Rows = append(block.Rows, summary.Row{Estimator: e.In(cell), Source: block.Source})
		}
		planned.Blocks = append(planned.Blocks, block)
	}
	return planned
}

// writePage judges claims on the results as they now stand, just as a report would.
func writePage(b *bench.Bench, r Request, series []record.Series, result summary.Report) error {
	if r.HTML == "" {
		return nil
	}
	if err := b.Stored.AddRun(b.Provenance(false)); err != nil {
		return err
	}
	return show.WritePage(b.App, r.HTML, r.View, b.Stored, series, result, nil)
}
