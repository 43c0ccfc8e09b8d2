package app

import (
	"cmp"
	"errors"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// View says how a summary is shown.
type View struct {
	// By, if set, asks for one table of Metric along that parameter.
	By, Metric, Summary setting.Value
}

// Options lists its settings.
func (v *View) Options() []Option {
	return []Option{
		{"by", "", "print one table, with the values of this `parameter` across", &v.By},
		{"metric", metric.Recovery.Name, "the `metric` of that table, or of a figure", &v.Metric},
		{"summary", "mean", "mean, or median: the `statistic` of errors and other means", &v.Summary},
	}
}

// check takes the estimator that the others are compared with, if any.
func (v View) check(versus setting.Value) error {
	if v.By.IsSet() && versus.IsSet() {
		return errors.New("--by has no room for paired differences; leave out one of --by and --versus")
	}
	_, err := v.Summary.Or("summary", "mean").OneOf("mean", "median")
	return err
}

func (v View) medians() bool {
	choice, _ := v.Summary.OneOf("median")
	return choice == "median"
}

// write prints a table for each cell, or one for the sweep.
func (a App) write(v View, format string, result summary.Report) error {
	if !v.By.IsSet() {
		return report.Summary(result).Write(a.Stdout, a.Stderr, format)
	}
	sweep, err := figure.NewTable(v.By, v.Metric, result)
	if err != nil {
		return err
	}
	return sweep.Output().Write(a.Stdout, a.Stderr, format)
}

// sweep is the one table, for a page. It is nil unless one was asked for.
func (v View) sweep(result summary.Report) (doc.Document, error) {
	if !v.By.IsSet() {
		return nil, nil
	}
	sweep, err := figure.NewTable(v.By, v.Metric, result)
	if err != nil {
		return nil, err
	}
	return sweep.Layout(true), nil
}

// checkView refuses, before any work, a table that the study's results could not fill.
func (b *bench) checkView(v View) error {
	if v.Metric.IsSet() && !v.By.IsSet() {
		return v.Metric.Errorf("this chooses what the table of --by shows; --metrics adds metrics to the usual ones")
	}
	if !v.By.IsSet() {
		return v.check(b.Versus)
	}
	planned := summary.Report{Metrics: b.knownMetrics()}
	if b.mayNameMetrics() {
		planned.Metrics = append(planned.Metrics, metric.Unknown(v.Metric.Text))
	}
	for _, cell := range b.Cells {
		var block summary.Block
		block.Cell = cell
		for _, e := range b.estimators {
			block.Rows = append(block.Rows, summary.Row{Estimator: e.In(cell)})
		}
		planned.Blocks = append(planned.Blocks, block)
	}
	return cmp.Or(v.check(b.options.Versus), figure.CheckTable(v.By, v.Metric, planned))
}
