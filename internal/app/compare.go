package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/interrupt"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/pluginreport"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// CompareOptions are those of compare and compare run.
type CompareOptions struct {
	StudyOptions
	// File is the study file, or "" for a study of flags alone.
	File string
	// Shard is K/N. Expect is the digest that the study had when it was submitted.
	Shard, Expect setting.Value
	DryRun        bool
	Format, HTML  string
	View          View
}

// Compare runs a study, and writes its summary and figures.
func (a App) Compare(ctx context.Context, o CompareOptions) error {
	b, err := a.openComparison(ctx, o)
	if err != nil {
		return err
	}
	figures, err := checkFigures(b.spec.Figures, b.figureMetrics(), b.inputs()...)
	if err := errors.Join(err, checkOutput("--html", o.HTML, b.inputs()...)); err != nil {
		return err
	}
	if o.DryRun {
		return b.forecast(ctx, o.Format)
	}

	if err := b.begin(b.Precision > 0); err != nil {
		return err
	}
	series, errRun := b.runAll(ctx)
	interrupt.AllowTime(ctx)
	errRun = b.end(ctx, errRun)
	if errors.Is(errRun, lineage.ErrMixed) {
		return errRun
	}
	result := b.summarize(series, o.View)
	if err := errors.Join(errRun, a.write(o.View, o.Format, result)); err != nil {
		return err
	}
	if b.shard.Count > 0 {
		figures = nil // They need every shard's results.
	}
	if err := errors.Join(a.drawFigures(figures, result), b.writeOwnPage(o, series, result)); err != nil {
		return err
	}
	return failedEveryTrial(result.AlwaysFailed())
}

func (a App) openComparison(ctx context.Context, o CompareOptions) (b *bench, err error) {
	if err := doc.CheckFormat(o.Format, doc.Formats); err != nil {
		return nil, err
	}
	var file study.Spec
	if o.File != "" {
		file, err = study.Load(o.File)
		if err != nil {
			return nil, err
		}
	}
	if metric.IsOptional(o.View.Metric.Text) {
		file.Metrics = append(file.Metrics, catalog.Spec{Plugin: o.View.Metric.Text, Origin: o.View.Metric.Origin})
	}
	o.sharded = o.Shard.IsSet()
	b, err = a.newBench(ctx, file, o.StudyOptions)
	if err != nil {
		return nil, err
	}
	errExpected := checkExpected(o.Expect, b.digest)
	return b, cmp.Or(errExpected, b.setShard(o), checkVersus(b.Versus, b.labels()), b.checkView(o.View))
}

func (b *bench) runAll(ctx context.Context) ([]record.Series, error) {
	if b.Precision == 0 {
		return b.runner.Run(ctx, b.requests())
	}
	return b.runner.RunUntil(ctx, b.requests(), func(s record.Series) bool { return summary.Precise(s, b.Precision) })
}

func (b *bench) summarize(series []record.Series, view View) summary.Report {
	options := summary.Options{
		Versus: b.Versus.Text, Yardstick: b.Defaults.Yardstick, Precision: b.Precision, Replay: b.replayCommand,
		GridNames: b.GridNames, Medians: view.medians(),
	}
	if b.shard.Count == 0 {
		return summary.Summarize(series, options)
	}
	othersShare := func(s record.Series) bool { return len(s.Outcomes)+s.Missing == 0 }
	result := summary.Summarize(slices.DeleteFunc(slices.Clone(series), othersShare), options)
	note := fmt.Sprintf("This is shard %v alone; compare report shows the whole study.", b.shard)
	result.Notes = append(result.Notes, note)
	return result
}

func (b *bench) forecast(ctx context.Context, format string) error {
	if format != doc.Table && format != doc.Markdown {
		return fmt.Errorf("--dry-run prints a table or markdown, not %s", format)
	}
	b.announceStored()
	forecast, err := b.runner.Forecast(ctx, b.requests())
	if err != nil {
		return err
	}
	return pluginreport.Forecast(forecast, b.Workers, b.Precision > 0).Write(b.Stdout, format)
}

// writeOwnPage judges claims on the results as they now stand, just as a report would.
func (b *bench) writeOwnPage(o CompareOptions, series []record.Series, result summary.Report) error {
	if o.HTML == "" {
		return nil
	}
	if err := b.stored.AddRun(b.provenance(false)); err != nil {
		return err
	}
	return b.writePage(o.HTML, o.View, b.stored, series, result, nil)
}

func checkVersus(versus setting.Value, labels []string) error {
	if !versus.IsSet() || slices.Contains(labels, versus.Text) {
		return nil
	}
	unknown := suggest.Unknown("label", versus.Text, labels)
	return versus.Errorf("it must be one of the estimators being compared: %w", unknown)
}
