package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/interrupt"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// comparison is the main job, whether its study comes from flags or a file.
type comparison struct {
	format, page *string
	dryRun       *bool
}

func addComparisonFlags(cmd *cobra.Command) comparison {
	flags := cmd.Flags()
	addStudyFlags(flags)
	addVersusFlag(flags)
	flags.String("precision", "", "add trials until recovery is known to this `half-width`, or up to --trials (then 2500)")
	flags.String("shard", "", "do only share `K/N` of the trials, such as 3/16")
	flags.String("expect", "", "refuse to run unless the study still has the `digest` that compare submit gave it")
	return comparison{
		dryRun: flags.Bool("dry-run", false, "time a small pilot, and say what a run would do"),
		format: addFormatFlag(flags, report.Formats),
		page:   addPageFlag(flags),
	}
}

func (c comparison) run(cmd *cobra.Command, file study.Spec) error {
	if err := report.CheckFormat(*c.format, report.Formats); err != nil {
		return err
	}
	b, err := newBench(cmd, file)
	if err != nil {
		return err
	}
	if err := checkVersus(b.Versus, b.labels()); err != nil {
		return err
	}
	figures, err := checkFigures(b.spec.Figures, b.inputs()...)
	if err := errors.Join(err, checkOutput("--html", *c.page, b.inputs()...)); err != nil {
		return err
	}
	requests := b.requests()
	if *c.dryRun {
		return c.forecast(cmd, b, requests)
	}

	if err := b.begin(b.Precision > 0); err != nil {
		return err
	}
	var series []record.Series
	if b.Precision > 0 {
		series, err = b.runner.RunUntil(cmd.Context(), requests, func(s record.Series) bool { return summary.Precise(s, b.Precision) })
	} else {
		series, err = b.runner.Run(cmd.Context(), requests)
	}
	interrupt.AllowTime(cmd.Context())
	err = b.end(err)
	if b.shard.Count > 0 {
		figures = nil
		series = slices.DeleteFunc(series, func(s record.Series) bool { return len(s.Outcomes)+s.Missing == 0 })
	}
	result := summary.Summarize(series, summary.Options{Versus: b.Versus.Text, Precision: b.Precision, Replay: b.replayCommand})
	if b.shard.Count > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("This is shard %d/%d alone; compare report shows the whole study.", b.shard.Number, b.shard.Count))
	}
	if err := errors.Join(err, report.Write(cmd.OutOrStdout(), cmd.ErrOrStderr(), *c.format, result)); err != nil {
		return err
	}
	if err := errors.Join(
		drawFigures(figures, result, cmd.ErrOrStderr()),
		b.writePage(*c.page, series, result),
	); err != nil {
		return err
	}
	return failedEveryTrial(result.AlwaysFailed())
}

func (c comparison) forecast(cmd *cobra.Command, b *bench, requests []runner.Request) error {
	if *c.format != report.Table && *c.format != report.Markdown {
		return fmt.Errorf("--dry-run prints a table or markdown, not %s", *c.format)
	}
	b.announceStored()
	forecast, err := b.runner.Forecast(cmd.Context(), requests)
	if err != nil {
		return err
	}
	return report.Forecast(forecast, b.Workers, b.Precision > 0).Write(cmd.OutOrStdout(), *c.format)
}

func checkVersus(versus study.Value, labels []string) error {
	if !versus.IsSet() || slices.Contains(labels, versus.Text) {
		return nil
	}
	return versus.Errorf("it must be one of the estimators being compared: %w", suggest.Unknown("label", versus.Text, labels))
}

// writePage judges claims on the results as they now stand, just as compare report would.
func (b *bench) writePage(path string, series []record.Series, result summary.Report) error {
	if path == "" {
		return nil
	}
	if err := b.stored.AddRun(b.provenance(false)); err != nil {
		return err
	}
	return writePage(path, b.stored, series, result, nil)
}
