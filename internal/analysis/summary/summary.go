// Package summary turns records into rows with intervals and paired differences.
//
// Series of records go in, and a [Report] comes out, with a block for each cell and a row for each
// estimator in it. Start at [Summarize].
package summary

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Alpha makes every interval of a report a 95% one.
const Alpha = 0.05

// SearchWarning ends a sentence about records from a threshold search.
const SearchWarning = "which stops each point by its results, so their rates and intervals are biased"

// Options add to a report.
type Options struct {
	// Versus is the label of the estimator to compare the others with.
	Versus string
	// Yardstick names the estimator, told B, of whose time the others' are multiples.
	Yardstick string
	// Precision is the half-width that the run aimed at, if any.
	Precision float64
	// Replay, if set, returns the command that runs a trial again.
	Replay func(s record.Series, trial int) string
	// GridNames are for captions.
	GridNames data.GridNames
	// Medians take the place of means.
	Medians bool
}

// Report is a summary of a study.
type Report struct {
	Options
	Blocks []Block
	// Metrics lists those that the rows have, in order.
	Metrics []*metric.Metric
	Notes   []string
}

// Block is one cell under one seed.
type Block struct {
	record.Source
	Rows []Row
}

// Row is one estimator in a block.
type Row struct {
	plugin.Estimator
	record.Source
	Trials, Failed, Declined, Missing, Capped int

	// Searched means that a threshold search chose the number of trials, by their results.
	Searched bool
	// Choice is nil unless the estimator is tuned.
	Choice *record.Choice

	// Values has each metric's summary, by name. If the Yardstick ran, it also has metric.TimeRatio:
	// the median of per-trial ratios to that one's time.
	Values map[string]Value
	// Best marks the metrics in which it is the best of its block, or tied with that.
	Best map[string]bool
	// Machine is where the times in Values were taken.
	Machine record.Machine
	// OtherMachine marks times that are not comparable with the rest of the block.
	OtherMachine bool
	// Differences are from the estimator of Report.Versus.
	Differences []Difference
	Failures    []Failure
	// Methods counts the trials in which the estimator reached its answer in each way.
	Methods map[string]int
	Notes   []string

	traces []record.Trace
}

// Value is the summary of a metric. It is Absent if the row has none.
func (row Row) Value(m *metric.Metric) Value {
	if v, ok := row.Values[m.Name]; ok {
		return v
	}
	return median(nil)
}

// Kinds of Value.
const (
	Measured = "measured"
	Given    = "given"
	Absent   = "not_applicable"
)

// Value summarises a metric over the trials that it covers.
type Value struct {
	Kind string
	stats.Interval
	Q1, Median, Q3 float64
	Covered        int
}

// Summarize groups series into blocks, keeping their order.
func Summarize(series []record.Series, options Options) Report {
	report := Report{Metrics: record.Metrics(series), Options: options}
	if options.Medians {
		report.useMedians()
	}
	for _, own := range group.By(series, func(s record.Series) record.Source { return s.Source }) {
		report.Blocks = append(report.Blocks, block(own, report.Metrics, options))
	}
	if slices.ContainsFunc(series, func(s record.Series) bool { return s.Cell.File() != "" }) {
		const note = "With a data file, B is the fit on its true links, " +
			"and intervals describe shuffles of that one file."
		report.Notes = append(report.Notes, note)
	}
	if slices.ContainsFunc(series, func(s record.Series) bool { return s.Searched }) {
		report.Notes = append(report.Notes, "Some of these records are from a threshold search, "+SearchWarning+".")
	}
	report.correct()
	return report
}

func (r *Report) useMedians() {
	r.Metrics = slices.Clone(r.Metrics)
	for i, m := range r.Metrics {
		r.Metrics[i] = m.AsMedian()
	}
	r.Notes = append(r.Notes, "Medians stand in place of means, with order-statistic intervals and sign tests.")
}

func block(series []record.Series, metrics []*metric.Metric, options Options) Block {
	b := Block{Source: series[0].Source}
	ranked := machines(series...)
	isYardstick := func(s record.Series) bool { return IsYardstick(s.Estimator, options.Yardstick) }
	yardstick := slices.IndexFunc(series, isYardstick)
	rival := slices.IndexFunc(series, func(s record.Series) bool { return s.Label == options.Versus })
	for i, s := range series {
		row := newRow(s, metrics)
		row.annotate(s, metrics, options)
		timed := row.time(s, ranked)
		if yardstick >= 0 {
			row.Values[metric.TimeRatio] = median(record.TimeRatios(timed, series[yardstick].Outcomes))
		}
		if rival >= 0 && rival != i {
			row.Differences = differences(metrics, s, timed, series[rival])
		} else if rival < 0 && options.Versus != "" {
			row.notef("not compared, since %s has no records in this cell", options.Versus)
		}
		b.Rows = append(b.Rows, row)
	}
	for _, m := range metrics {
		b.markBest(series, m)
	}
	return b
}

// IsYardstick reports whether the estimator has the yardstick's name, and like it is told B.
func IsYardstick(e plugin.Estimator, name string) bool { return e.Name == name && e.Told.Has(plugin.B) }

// newRow has every metric but time, which depends on the rest of the block.
func newRow(s record.Series, metrics []*metric.Metric) Row {
	row := Row{
		Estimator: s.Estimator, Source: s.Source, Trials: len(s.Outcomes), Missing: s.Missing, Searched: s.Searched,
		Failed: s.Count(record.Failed), Declined: s.Count(record.NotApplicable), Choice: s.Choice,
		Values: map[string]Value{}, Best: map[string]bool{}, traces: tracesOf(s),
	}
	for _, m := range metrics {
		if !m.Timed {
			row.Values[m.Name] = Accuracy(s, m)
		}
	}
	return row
}

// Accuracy summarises a metric other than time.
func Accuracy(s record.Series, m *metric.Metric) Value {
	if m.GivenTo(s.Estimator) {
		return newValue(Given, stats.Unknown(), nil)
	}
	var values []float64
	if s.Measures(m) {
		for _, o := range s.For(m) {
			if v := o.Value(m); !math.IsNaN(v) {
				values = append(values, v)
			}
		}
	}
	switch m.Summary {
	case metric.Share:
		return newValue(Measured, stats.Wilson(int(floats.Sum(values)), len(values), Alpha), values)
	case metric.Median:
		return median(values)
	default:
		return newValue(Measured, stats.Mean(values, Alpha).Clamp(m.Low, m.High), values)
	}
}

// Precise reports whether recovery is known to the half-width, or is not measured.
func Precise(s record.Series, halfWidth float64) bool {
	if len(s.Outcomes) == 0 {
		return false
	}
	return !s.Measures(metric.Recovery) || Accuracy(s, metric.Recovery).HalfWidth() <= halfWidth
}

// HalfWidth is half the length of the interval.
func (v Value) HalfWidth() float64 { return (v.High - v.Low) / 2 }

func median(values []float64) Value { return newValue(Measured, stats.Median(values, Alpha), values) }

func newValue(kind string, interval stats.Interval, values []float64) Value {
	if kind == Measured && len(values) == 0 {
		kind = Absent
	}
	v := Value{Kind: kind, Interval: interval, Covered: len(values)}
	v.Q1, v.Median, v.Q3 = stats.Quartiles(values)
	return v
}

// Cells lists the blocks' cells.
func (r Report) Cells() (cells []data.Cell) {
	for _, b := range r.Blocks {
		cells = append(cells, b.Cell)
	}
	return cells
}

// Rows lists those of every block.
func (r Report) Rows() (rows []Row) {
	for _, b := range r.Blocks {
		rows = append(rows, b.Rows...)
	}
	return rows
}

// HasTuned reports whether any row is a tuned estimator's.
func (r Report) HasTuned() bool {
	return slices.ContainsFunc(r.Rows(), func(row Row) bool { return row.Choice != nil })
}

// Row returns the block's row with this label, which it must have.
func (b Block) Row(label string) Row {
	return b.Rows[slices.IndexFunc(b.Rows, func(row Row) bool { return row.Label == label })]
}

// AlwaysFailed lists the estimators that failed every trial they had.
func (r Report) AlwaysFailed() (labels []string) {
	failed := func(row Row) bool { return row.Failed > 0 }
	worked := func(row Row) bool { return row.Failed < row.Trials }
	for _, rows := range group.By(r.Rows(), func(row Row) string { return row.Label }) {
		if slices.ContainsFunc(rows, failed) && !slices.ContainsFunc(rows, worked) {
			labels = append(labels, rows[0].Label)
		}
	}
	return labels
}
