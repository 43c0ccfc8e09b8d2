package figure

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
)

// DataStart begins every data file, so that one can be told from a user's own CSV.
const DataStart = "panel,line,estimator,"

// WriteData writes a row for each point.
func (f *Figure) WriteData(out io.Writer) error {
	extra := slices.DeleteFunc(slices.Clone(f.against), func(name string) bool { return slices.Contains(dataAxes, name) })
	header := slices.Concat([]string{"panel", "line", "estimator"}, synth.Axes, []string{"seed"}, extra, []string{"metric", "estimate", "low", "high", "median", "trials", "failed"})
	if f.Plot == Time {
		header = append(header, "seconds", "seconds_low", "seconds_high")
	}
	rows := [][]string{header}
	for _, panel := range f.panels {
		for _, l := range panel.lines {
			for _, p := range l.points {
				row := slices.Concat([]string{report.TextField(panel.title), report.TextField(l.name), report.TextField(p.Label)}, report.CellFields(p.source.Cell), []string{p.settings["seed"]})
				for _, name := range extra {
					row = append(row, report.NumberOrText(p.settings[name]))
				}
				v, t := p.value, p.Metrics[record.Seconds]
				row = append(row, f.Metric, report.Exact(v.Estimate), report.Exact(v.Low), report.Exact(v.High), report.Exact(v.Median), strconv.Itoa(p.Trials), strconv.Itoa(p.Failed))
				rows = append(rows, append(row, report.Exact(t.Estimate), report.Exact(t.Low), report.Exact(t.High))[:len(header)])
			}
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}
