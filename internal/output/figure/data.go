package figure

import (
	"io"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
)

// DataStart begins every data file, so that one can be told from a user's own CSV.
const DataStart = "panel,line,estimator,"

// WriteData writes a row for each point.
func (f *Figure) WriteData(out io.Writer) error {
	if f.Plot == Trace {
		return f.writeTraceData(out)
	}
	isDataAxis := func(name string) bool { return slices.Contains(f.dataAxes, name) }
	others := slices.DeleteFunc(slices.Clone(f.against), isDataAxis)
	axes := data.Columns(cellsOf(f.points), others...)
	measures := []string{"metric", "estimate", "low", "high", "median", "trials", "failed", "covered"}
	if f.Plot == Time {
		measures = append(measures, "seconds", "seconds_low", "seconds_high")
	}
	names := slices.Concat([]string{"panel", "line", "estimator"}, axes, []string{seedAxis}, others, measures)
	frame := doc.NewFrame(names...)
	for _, p := range slices.Concat(f.panels...) {
		row := append([]any{p.panel, p.line, p.Label}, report.CellValues(p.Cell, axes, p.written)...)
		row = append(row, p.Seed)
		for _, name := range others {
			row = append(row, doc.Numeral(p.settings[name]))
		}
		v := p.value
		row = append(row, f.Metric, v.Estimate, v.Low, v.High, v.Median, p.Trials, p.Failed, v.Covered)
		if f.Plot == Time {
			t := p.Value(metric.Seconds)
			row = append(row, t.Estimate, t.Low, t.High)
		}
		frame.Add(row...)
	}
	return frame.WriteCSV(out)
}
