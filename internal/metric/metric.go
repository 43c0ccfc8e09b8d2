// Package metric measures an estimate against the truth.
//
// [Table] is the one table of metrics: records, summaries, claims, thresholds, reports and
// figures all read it. [Score] applies it to a fit. A [Scorer] adds metrics that a study asks for,
// and [Census] finds all that some records have.
package metric

import (
	"cmp"
	"math"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

// Metric is one measure of a fit.
type Metric struct {
	// Name is its name in files and claims. Heading is above its column, and Title on its axis.
	Name, Heading, Title string
	// Score returns NaN if the estimate lacks what it measures.
	Score func(Fit) float64
	// Reveals is the input, if any, that would give an estimator the answer.
	Reveals *plugin.Input
	// Scorer is the ID of the scorer among whose scores its values are, or "".
	Scorer string

	Summary        Summary
	HigherIsBetter bool
	// Unranked means that no estimator is marked as the best in it.
	Unranked bool
	// Low and High bound its values, and may be infinite.
	Low, High float64
	// SilenceCounts makes an answer without what a share measures count against that share.
	SilenceCounts bool
	// Timed means that values are comparable only on one machine.
	Timed bool

	// Percent is the number of decimals of a metric that is shown as a percentage, or 0.
	Percent int
	Column  Column

	// slot is its place among the metrics that every record has a field for, from 1.
	slot int
	// key is the name that records have, if that is another.
	key string
	// derive, if set, computes it from a record's other values.
	derive func(*Values) float64
}

// Summary says how a metric's values become one estimate with an interval.
type Summary int

// The summaries.
const (
	Mean Summary = iota
	// Share is for values of 0 and 1.
	Share
	Median
)

// Column says when a table for people shows a metric. CSV and JSON always have it.
type Column int

// The choices.
const (
	Always Column = iota
	WithFile
	Never
)

// TimeRatio is the name of one estimator's time over another's. It needs two records, so it is
// not in the table.
const TimeRatio = "time_ratio"

// Fit is a valid estimate, and the dataset that it is of.
type Fit struct {
	framework.Estimate
	Seconds float64
	Truth   *data.Dataset
}

var unbounded = math.Inf(1)

// The core metrics.
var (
	Recovery = &Metric{
		Name: "recovery", Heading: "recovery", Title: "exact recovery", Score: recovery, Reveals: plugin.Permutation,
		Summary: Share, HigherIsBetter: true, High: 1, SilenceCounts: true, Percent: 1, slot: 1,
	}
	WrongRows = &Metric{
		Name: "wrong_rows", Heading: "wrong rows", Title: "share of rows wrong", Score: wrongRows,
		Reveals: plugin.Permutation, High: 1, Percent: 2, slot: 2,
	}
	PermDistance = &Metric{
		Name: "perm_distance", Title: "distance from the true permutation", Score: permDistance,
		Reveals: plugin.Permutation, High: unbounded, Column: Never, slot: 3,
	}
	BError = &Metric{
		Name: "b_error", Heading: "B error", Title: "relative error of B", Score: bError,
		Reveals: plugin.B, High: unbounded, slot: 4,
	}
	// FitError says the same as BError where X is synthetic.
	FitError = &Metric{
		Name: "fit_error", Heading: "fit error", Title: "relative error of XB", Score: fitError,
		Reveals: plugin.B, High: unbounded, Column: WithFile, slot: 5,
	}
	Seconds = &Metric{
		Name: "seconds", Heading: "time", Title: "median time (s)", Score: func(f Fit) float64 { return f.Seconds },
		Summary: Median, High: unbounded, Timed: true, slot: 6,
	}
)

// Table is in the order of a CSV's rows. New metrics go last.
var Table = []*Metric{Recovery, WrongRows, PermDistance, BError, FitError, Seconds}

// Unknown stands for a metric that a record has and the table lacks, such as an estimator's extra.
func Unknown(name string) *Metric {
	return &Metric{Name: name, Heading: name, Title: name, Low: -unbounded, High: unbounded, Unranked: true}
}

// Find returns nil unless one of the metrics has the name.
func Find(metrics []*Metric, name string) *Metric {
	for _, m := range metrics {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// Names lists the metrics' names.
func Names(metrics []*Metric) (names []string) {
	for _, m := range metrics {
		names = append(names, m.Name)
	}
	return names
}

// Score applies the table to a fit. What the estimator was told is left unmeasured.
func Score(fit Fit, e plugin.Estimator) Values {
	values := NoValues()
	for _, m := range Table {
		if !m.GivenTo(e) {
			values.Set(m, m.Score(fit))
		}
	}
	return values
}

func (m *Metric) String() string { return m.Name }

// AsMedian returns a mean as a median, and any other metric as it is.
func (m *Metric) AsMedian() *Metric {
	if m.Summary != Mean {
		return m
	}
	median := *m
	median.Summary = Median
	median.Heading, median.Title = "median "+m.Heading, "median "+m.Title
	return &median
}

func (m *Metric) storedName() string { return cmp.Or(m.key, m.Name) }

// Core reports whether every record has a field for the metric.
func (m *Metric) Core() bool { return m.slot > 0 }

// GivenTo reports whether the estimator was told what the metric measures.
func (m *Metric) GivenTo(e plugin.Estimator) bool { return m.Reveals != nil && e.Told.Has(m.Reveals) }

// Bounded reports whether both ends of its range are finite.
func (m *Metric) Bounded() bool { return !math.IsInf(m.Width(), 1) }

// Width is the most by which two values can differ.
func (m *Metric) Width() float64 { return m.High - m.Low }

// Worst is the end of its range that is not the better one.
func (m *Metric) Worst() float64 {
	if m.HigherIsBetter {
		return m.Low
	}
	return m.High
}

// Loss is lower for a better value.
func (m *Metric) Loss(v float64) float64 {
	if m.HigherIsBetter {
		return -v
	}
	return v
}
