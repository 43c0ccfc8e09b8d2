// Package summary turns records into rows with intervals and paired differences.
package summary

import (
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Alpha makes every interval of a report a 95% one.
const Alpha = 0.05

// Yardstick is the built-in estimator of whose time others' are multiples.
const Yardstick = "oracle-b"

// SearchWarning ends a sentence about records from a threshold search.
const SearchWarning = "which stops each point by its results, so their rates and intervals are biased"

// Options add to a report.
type Options struct {
	// Versus is the label of the estimator to compare the others with.
	Versus string
	// Precision is the half-width that the run aimed at, if any.
	Precision float64
	// Replay, if set, returns the command that runs a trial again.
	Replay func(s record.Series, trial int) string
}

// Report is a summary of a study.
type Report struct {
	Blocks []Block
	Versus string
	Notes  []string
}

// Block is one cell under one seed.
type Block struct {
	record.Source
	Rows []Row
}

// Row is one estimator in a block.
type Row struct {
	record.Estimator
	Trials, Failed, Declined, Missing, Capped int

	// Searched means that a threshold search chose the number of trials, by their results.
	Searched bool

	Metrics [record.NumMetrics]Value
	// Best marks the metrics in which it is the best of its block, or tied with that.
	Best [record.NumMetrics]bool
	// Machine is where the times in Metrics were taken.
	Machine record.Machine
	// OtherMachine marks times that are not comparable with the rest of the block.
	OtherMachine bool
	// TimeRatio is the median of per-trial ratios to the Yardstick, if that ran.
	TimeRatio *Value
	// Differences are from the estimator of Report.Versus.
	Differences []Difference
	Failures    []Failure
	Notes       []string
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
	var sources []record.Source
	grouped := map[record.Source][]record.Series{}
	for _, s := range series {
		if grouped[s.Source] == nil {
			sources = append(sources, s.Source)
		}
		grouped[s.Source] = append(grouped[s.Source], s)
	}
	report := Report{Versus: options.Versus}
	for _, source := range sources {
		report.Blocks = append(report.Blocks, block(grouped[source], options))
	}
	if slices.ContainsFunc(sources, func(s record.Source) bool { return s.Cell.File != "" }) {
		report.Notes = append(report.Notes, "With a data file, B is the fit on its true links, and intervals describe shuffles of that one file.")
	}
	if slices.ContainsFunc(series, func(s record.Series) bool { return s.Searched }) {
		report.Notes = append(report.Notes, "Some of these records are from a threshold search, "+SearchWarning+".")
	}
	report.correct()
	return report
}

func block(series []record.Series, options Options) Block {
	b := Block{Source: series[0].Source}
	machine := commonestMachine(series...)
	yardstick := slices.IndexFunc(series, func(s record.Series) bool { return s.Name == Yardstick && s.Told.B })
	rival := slices.IndexFunc(series, func(s record.Series) bool { return s.Label == options.Versus })
	for i, s := range series {
		row := Row{
			Estimator: s.Estimator, Trials: len(s.Outcomes), Missing: s.Missing, Searched: s.Searched,
			Failed: s.Count(record.Failed), Declined: s.Count(record.NotApplicable),
		}
		for m := range record.Seconds {
			row.Metrics[m] = Accuracy(s, m)
		}
		row.annotate(s, options)
		timed := row.time(s, machine)
		if yardstick >= 0 {
			row.TimeRatio = new(median(record.TimeRatios(timed, series[yardstick].Outcomes)))
		}
		if rival >= 0 && rival != i {
			row.Differences = differences(s, timed, series[rival])
		} else if rival < 0 && options.Versus != "" {
			row.Notes = append(row.Notes, fmt.Sprintf("not compared, since %s has no records in this cell", options.Versus))
		}
		b.Rows = append(b.Rows, row)
	}
	for m := range record.NumMetrics {
		b.markBest(series, m)
	}
	return b
}

// Accuracy summarises a metric other than time.
func Accuracy(s record.Series, m record.Metric) Value {
	if s.Given(m) {
		return newValue(Given, stats.Unknown(), nil)
	}
	var values []float64
	if s.Measures(m) {
		for _, o := range s.Outcomes {
			if v := o.Value(m); !math.IsNaN(v) {
				values = append(values, v)
			}
		}
	}
	if m != record.Recovery {
		return newValue(Measured, stats.Mean(values, Alpha).Clamp(0, m.Ceiling()), values)
	}
	recovered := 0
	for _, v := range values {
		recovered += int(v)
	}
	return newValue(Measured, stats.Wilson(recovered, len(values), Alpha), values)
}

// Precise reports whether recovery is known to the half-width, or is not measured.
func Precise(s record.Series, halfWidth float64) bool {
	return len(s.Outcomes) > 0 && (!s.Measures(record.Recovery) || Accuracy(s, record.Recovery).HalfWidth() <= halfWidth)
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

// AlwaysFailed lists the estimators that failed every trial they had.
func (r Report) AlwaysFailed() []string {
	var labels []string
	worked := map[string]bool{}
	for _, b := range r.Blocks {
		for _, row := range b.Rows {
			if row.Failed < row.Trials {
				worked[row.Label] = true
			} else if row.Failed > 0 && !slices.Contains(labels, row.Label) {
				labels = append(labels, row.Label)
			}
		}
	}
	return slices.DeleteFunc(labels, func(label string) bool { return worked[label] })
}
