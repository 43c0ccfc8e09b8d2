package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

func layout(r summary.Report) (d doc.Document) {
	shown := map[[2]string]bool{}
	for _, b := range r.Blocks {
		section := blockSection(r, b)
		if d == nil {
			section.Notes = []doc.Note{boldNote}
		}
		for _, row := range b.Rows {
			addRowNotes(&section, row, shown)
		}
		d = append(d, section)
		if paired := pairedSection(r, b); len(paired.Rows) > 0 {
			d = append(d, paired)
		}
	}
	if len(r.Notes) > 0 {
		d = append(d, doc.Remarks(r.Notes...))
	}
	return d
}

// boldNote goes under the first table that marks the best.
var boldNote = doc.Note{
	Text: "Bold: the best, oracles aside, and those that a paired test at 5% cannot tell from it. " +
		"A value that leaves out failed trials does not compete.",
	OnBold: true,
}

// column is one of a block's table.
type column struct {
	heading string
	entry   func(summary.Row) string
	// metric, if set, is the one in which the best are marked.
	metric *metric.Metric
}

func blockSection(r summary.Report, b summary.Block) doc.Section {
	first := b.Rows[0]
	s := doc.Section{TextColumns: 2, Best: map[doc.Entry]bool{}, Rows: make([][]string, len(b.Rows))}
	columns := []column{
		{heading: "estimator", entry: func(row summary.Row) string { return row.Label }},
		{heading: "told", entry: func(row summary.Row) string { return row.Told.Symbols() }},
	}
	if slices.ContainsFunc(b.Rows, func(row summary.Row) bool { return row.Trials != first.Trials }) {
		s.Title = fmt.Sprintf("%v (seed %d)", r.GridNames.Caption(b.Cell), b.Seed)
		columns = append(columns, countColumn("trials", func(row summary.Row) int { return row.Trials }))
	} else {
		s.Title = fmt.Sprintf("%v (%s, seed %d)", r.GridNames.Caption(b.Cell), doc.Count(first.Trials, "trial"), b.Seed)
	}
	for _, m := range append(accuracyShown(r, b), metric.Seconds) {
		columns = append(columns, metricColumns(m)...)
	}
	if _, ok := first.Values[metric.TimeRatio]; ok {
		ratio := func(row summary.Row) string { return doc.Number(row.Values[metric.TimeRatio].Estimate) }
		columns = append(columns, column{heading: "× " + r.Yardstick, entry: ratio})
	}
	if slices.ContainsFunc(b.Rows, func(row summary.Row) bool { return row.Failed > 0 }) {
		columns = append(columns, countColumn("failed", func(row summary.Row) int { return row.Failed }))
	}

	for j, c := range columns {
		s.Header = append(s.Header, c.heading)
		for i, row := range b.Rows {
			s.Rows[i] = append(s.Rows[i], c.entry(row))
			s.Best[doc.Entry{Row: i, Column: j}] = c.metric != nil && row.Best[c.metric.Name]
		}
	}
	return s
}

// accuracyShown lists the metrics, other than time, that a block's tables have.
func accuracyShown(r summary.Report, b summary.Block) (shown []*metric.Metric) {
	for _, m := range r.Metrics {
		wanted := m.Column == metric.Always || m.Column == metric.WithFile && b.Cell.File() != ""
		if wanted && !m.Timed {
			shown = append(shown, m)
		}
	}
	return shown
}

func countColumn(heading string, count func(summary.Row) int) column {
	return column{heading: heading, entry: func(row summary.Row) string { return strconv.Itoa(count(row)) }}
}

// metricColumns gives a share its interval too.
func metricColumns(m *metric.Metric) []column {
	estimate := func(row summary.Row) string {
		switch {
		case row.Value(m).Kind == summary.Given:
			return summary.Given
		case m.Timed && row.OtherMachine:
			return MetricValue(m, row.Value(m).Estimate) + "*"
		default:
			return MetricValue(m, row.Value(m).Estimate)
		}
	}
	columns := []column{{heading: m.Heading, entry: estimate, metric: m}}
	if m.Summary == metric.Share {
		interval := func(row summary.Row) string { return Span(m, row.Value(m).Interval) }
		columns = append(columns, column{heading: "95% interval", entry: interval})
	}
	return columns
}

// addRowNotes shows a plugin's output once for each cause, not in every block.
func addRowNotes(s *doc.Section, row summary.Row, shown map[[2]string]bool) {
	for _, f := range row.Failures {
		id := [2]string{row.Label, f.Cause}
		if shown[id] {
			f.Stderr = ""
		}
		shown[id] = true
		text := fmt.Sprintf("%s: %d failed (%s), first in trial %d: %s",
			row.Label, f.Count, f.Cause, f.Trial, f.Message)
		s.Notes = append(s.Notes, doc.Note{Text: text, Verbatim: failureLines(f)})
	}
	for _, text := range row.Notes {
		s.Note(row.Label + ": " + text)
	}
}

// failureLines is what the plugin printed, and the command that runs the trial again.
func failureLines(f summary.Failure) []string {
	lines := doc.Excerpt(f.Stderr)
	if f.Replay != "" {
		lines = append(lines, f.Replay)
	}
	return lines
}

func pairedSection(r summary.Report, b summary.Block) doc.Section {
	s := doc.Section{
		Title:       "Paired differences from " + r.Versus,
		Header:      []string{"estimator", "metric", "difference", "95% interval", "Holm p", "trials"},
		TextColumns: 2,
	}
	for _, m := range accuracyShown(r, b) {
		for _, row := range b.Rows {
			for _, d := range row.Differences {
				if d.Metric == m {
					s.Rows = append(s.Rows, differenceRow(row.Label, d))
				}
			}
		}
	}
	return s
}

func differenceRow(label string, d summary.Difference) []string {
	estimate := MetricValue(d.Metric, d.Estimate)
	if d.Estimate > 0 {
		estimate = "+" + estimate
	}
	interval := Span(d.Metric, d.Interval)
	return []string{label, d.Metric.Name, estimate, interval, doc.Number(d.HolmP), strconv.Itoa(d.Covered)}
}
