// Package report lays out summaries, verdicts and thresholds in each output format. It computes
// nothing: every number comes from an analysis. Start at [Summary].
package report

import (
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// Summary is a study's tables.
func Summary(r summary.Report) doc.Output {
	return doc.Output{
		Document: func() doc.Document { return layout(r) },
		JSON:     func() any { return jsonReport(r) },
		Frame: func() *doc.Frame {
			t := newTidy(r.Cells(), r.HasTuned())
			t.addReport(r)
			return t.Frame
		},
	}
}

// Failures gathers what the tables' notes scatter.
func Failures(r summary.Report) doc.Document {
	s := doc.Section{Header: []string{"estimator", "cell", "cause", "first message", "failed trials"}, TextColumns: 4}
	for _, row := range r.Rows() {
		for _, f := range row.Failures {
			trials := doc.Count(f.Count, "trial")
			s.Rows = append(s.Rows, []string{row.Label, r.GridNames.Caption(row.Cell), f.Cause, f.Message, trials})
		}
	}
	if s.Rows == nil {
		return doc.Document{doc.Remarks("No fit failed.")}
	}
	return doc.Document{s}
}
