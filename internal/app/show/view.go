// Package show turns a summary into what the user asked to see: tables, figures and a page.
//
// It serves the commands that run a study and those that read stored results. Start at [View].
package show

import (
	"errors"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// View says how a summary is shown.
type View struct {
	// By, if set, asks for one table of Metric along that parameter.
	By, Metric setting.Value
	Medians    setting.Typed[bool]
	Captions   study.Captions
}

// Options lists its settings.
func (v *View) Options() []setting.Option {
	isMedian := func(v setting.Value) (bool, error) {
		word, err := v.OneOf("mean", "median")
		return word == "median", err
	}
	own := setting.Under(setting.OutputGroup,
		setting.Written(&v.By, "by", "", "print one table, with the values of this `parameter` across"),
		setting.Written(&v.Metric, "metric", metric.Recovery.Name, "the `metric` of that table, or of a figure"),
		setting.Optional(&v.Medians, isMedian, "summary", "mean",
			"mean, or median: the `statistic` of errors and other means"),
	)
	return append(own, v.Captions.Options()...)
}

// Check takes the estimator that the others are compared with, if any.
func (v View) Check(versus setting.Value) error {
	if v.By.IsSet() && versus.IsSet() {
		return errors.New("--by has no room for paired differences; leave out one of --by and --versus")
	}
	return CheckCaptions(v.Captions)
}

// CheckVersus refuses one that is not among the labels.
func CheckVersus(versus setting.Value, labels []string) error {
	if !versus.IsSet() || slices.Contains(labels, versus.Text) {
		return nil
	}
	unknown := suggest.Unknown("label", versus.Text, labels)
	return versus.Errorf("it must be one of the estimators being compared: %w", unknown)
}

// Output has a table for each cell, or one for the sweep.
func (v View) Output(result summary.Report) (doc.Output, error) {
	if !v.By.IsSet() {
		return report.Summary(result), nil
	}
	sweep, err := figure.NewTable(v.By, v.Metric, result)
	return sweep.Output(), err
}
