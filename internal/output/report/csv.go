package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
)

// tidyWriter has a row for each estimator, cell and metric. It keeps its first error for finish.
type tidyWriter struct{ *csv.Writer }

func newTidyWriter(out io.Writer) tidyWriter {
	w := tidyWriter{csv.NewWriter(out)}
	_ = w.Write(slices.Concat(
		[]string{"estimator"}, synth.Axes[:synth.PaperAxes],
		[]string{"metric", "estimate", "low", "high", "trials", "failed", "covered", "median", "q1", "q3", "status", "told", "seed"},
		synth.Axes[synth.PaperAxes:], []string{"versus", "p_value", "p_holm"},
	))
	return w
}

func (w tidyWriter) line(row summary.Row, cell []string, seed uint64, metric string, v summary.Value, versus, p, holm string) {
	_ = w.Write(slices.Concat(
		[]string{TextField(row.Label)}, cell[:synth.PaperAxes],
		[]string{
			metric, Exact(v.Estimate), Exact(v.Low), Exact(v.High),
			strconv.Itoa(row.Trials), strconv.Itoa(row.Failed), strconv.Itoa(v.Covered),
			Exact(v.Median), Exact(v.Q1), Exact(v.Q3),
			v.Kind, strings.Join(row.ToldNames(), " "), strconv.FormatUint(seed, 10),
		},
		cell[synth.PaperAxes:], []string{TextField(versus), p, holm},
	))
}

// finish writes a report's rows last.
func (w tidyWriter) finish(r summary.Report) error {
	for _, b := range r.Blocks {
		cell := CellFields(b.Cell)
		for _, row := range b.Rows {
			for m, v := range row.Metrics {
				w.line(row, cell, b.Seed, record.MetricNames[m], v, "", "", "")
			}
			if row.TimeRatio != nil {
				w.line(row, cell, b.Seed, "time_ratio", *row.TimeRatio, summary.Yardstick, "", "")
			}
			for _, d := range row.Differences {
				w.line(row, cell, b.Seed, d.Metric.String()+"_diff", d.Value, r.Versus, Exact(d.P), Exact(d.HolmP))
			}
		}
	}
	w.Flush()
	return w.Error()
}

// CellFields are the values of synth.Axes, safe for a spreadsheet.
func CellFields(cell synth.Cell) []string {
	cell.B = TextField(cell.B)
	cell.File = TextField(cell.File)
	return cell.Values()
}

// TextField stops a spreadsheet from running text as a formula.
func TextField(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

// NumberOrText is TextField, except that a negative number stays one.
func NumberOrText(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	return TextField(text)
}
