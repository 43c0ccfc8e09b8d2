package figure

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
)

// NewThresholds draws each estimator's thresholds as a curve against another parameter.
func NewThresholds(spec Spec, t threshold.Result, builtins []string) (*Figure, error) {
	f, found := thresholdPoints(spec, t)
	f.points = slices.DeleteFunc(f.points, func(p point) bool { return math.IsNaN(p.value.Estimate) })
	if len(f.points) == 0 {
		return nil, errors.New("there is nothing to draw: no search found a threshold")
	}
	f.unfound = len(t.Searches) - len(f.points)
	return f, f.finish(found, builtins)
}

// CheckThresholds refuses, before any search, a figure that names an unknown parameter or has no room.
func CheckThresholds(spec Spec, t threshold.Result, builtins []string) error {
	f, planned := thresholdPoints(spec, t)
	for i := range f.points {
		f.points[i].value.Estimate = 1
	}
	return f.finish(planned, builtins)
}

func thresholdPoints(spec Spec, t threshold.Result) (*Figure, summary.Report) {
	first := t.Searches[0]
	m := metric.Unknown(first.Axis + "_threshold")
	m.Title = report.ThresholdHeading(t, first)
	r := summary.Report{Metrics: []*metric.Metric{m}, Options: summary.Options{GridNames: t.GridNames}}
	for _, s := range t.Searches {
		value := summary.Value{Kind: summary.Measured, Interval: s.Interval, Median: math.NaN(), Covered: t.Trials}
		// An open end of an interval runs to the edge of the panel.
		if math.IsNaN(value.Low) {
			value.Low = math.Inf(-1)
		}
		if math.IsNaN(value.High) {
			value.High = math.Inf(1)
		}
		row := summary.Row{Estimator: s.Estimator, Trials: t.Trials, Values: map[string]summary.Value{m.Name: value}}
		row.Choice = s.Choice
		row.Source = record.Source{Seed: t.Seed, Cell: s.Cell}
		r.Blocks = append(r.Blocks, summary.Block{Source: row.Source, Rows: []summary.Row{row}})
	}
	spec.Metric = m.Name
	f := newFigure(spec, r)
	searched := func(name string) bool { return strings.TrimPrefix(name, dataPrefix) == first.Axis }
	f.dataAxes = slices.DeleteFunc(f.dataAxes, searched)
	f.collect(r)
	for i, s := range t.Searches {
		f.points[i].written = report.SearchedSettings(s)
		maps.Copy(f.points[i].settings, s.Shares)
		// These depend on the value that is searched.
		delete(f.points[i].settings, logDet)
		for _, r := range f.ratios() {
			if r.movesWith(s.Axis, s.Shares) {
				delete(f.points[i].settings, r.String())
			}
		}
		f.failedFits += s.Failed
	}
	return f, r
}
