package figure

import (
	"math"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// maxColumnsAcross keeps a table from a parameter with a value for every cell.
const maxColumnsAcross = 1000

// CheckTable refuses an unknown parameter or metric. The report's rows need no values.
func CheckTable(by, metricName setting.Value, r summary.Report) error {
	_, _, err := tablePoints(by, metricName, r)
	return err
}

func tablePoints(by, metricName setting.Value, r summary.Report) (f *Figure, varying []string, err error) {
	spec := Spec{Plot: Curve, Against: by.Items(), Intervals: noIntervals}
	if len(spec.Against) != 1 {
		return nil, nil, by.Errorf("name one parameter; any other that varies gets a column of its own")
	}
	spec.Metric, err = chooseMetric(metricName, r.Metrics)
	if err != nil {
		return nil, nil, err
	}
	f = newFigure(spec, r)
	f.collect(r)
	varying, _, err = f.sortSettings()
	if err == nil && len(distinct(f.points, f.against[0])) > maxColumnsAcross {
		err = by.Errorf("it has over %d values; filter the results", maxColumnsAcross)
	}
	return f, varying, err
}

// NewTable sets out the points of a curve in rows: the estimators go down, and the parameter's values across.
func NewTable(by, metricName setting.Value, r summary.Report) (report.Sweep, error) {
	f, varying, err := tablePoints(by, metricName, r)
	if err != nil {
		return report.Sweep{}, err
	}
	axis := f.against[0]
	s := report.Sweep{
		Metric: f.metric, Axis: axis, AxisTitle: settingTitle(axis), Caption: f.Caption, Notes: r.Notes,
		Values: distinct(f.points, axis), Others: varying,
	}
	others := func(p point) string { return data.Describe(p.settingsOn(varying)) }
	for _, alike := range group.By(f.points, others) {
		for _, points := range group.By(alike, func(p point) string { return p.estimator }) {
			s.Rows = append(s.Rows, sweepRow(s, points))
		}
	}
	return s, nil
}

// sweepRow takes one estimator's points under one setting of the other parameters.
func sweepRow(s report.Sweep, points []point) report.SweepRow {
	row := report.SweepRow{Label: points[0].estimator, Entries: make([]*summary.Row, len(s.Values))}
	for _, name := range s.Others {
		row.Settings = append(row.Settings, points[0].settings[name])
	}
	for _, p := range points {
		row.Told = row.Told.With(p.Told.Names())
		for column, value := range s.Values {
			// An estimator without this parameter is the same at every value.
			if own, has := p.settings[s.Axis]; own == value || !has {
				row.Entries[column] = p.Row
			}
		}
	}
	return row
}

// timeRatio stands for the ratio of times, which is no metric of a record.
func timeRatio(yardstick string) *metric.Metric {
	m := metric.Unknown(metric.TimeRatio)
	m.Title = "time over " + yardstick + "'s"
	m.Summary, m.Low, m.High = metric.Median, 0, math.Inf(1)
	return m
}
