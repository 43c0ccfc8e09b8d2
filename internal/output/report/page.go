package report

import (
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// NewPage has the report's tables and failures. Figures, claims and provenance are the caller's to add.
func NewPage(r summary.Report) doc.Page {
	return doc.Page{Title: "Unshuffle report", Tables: explainBold(layout(r)), Failures: failures(r)}
}

// failures gathers what the tables' notes scatter.
func failures(r summary.Report) doc.Document {
	s := doc.Section{Header: []string{"estimator", "cell", "cause", "first message", "failed trials"}, TextColumns: 4}
	for _, b := range r.Blocks {
		for _, row := range b.Rows {
			for _, f := range row.Failures {
				trials := doc.Count(f.Count, "trial")
				s.Rows = append(s.Rows, []string{row.Label, r.GridNames.Caption(b.Cell), f.Cause, f.Message, trials})
			}
		}
	}
	if s.Rows == nil {
		return doc.Document{doc.Remarks("No fit failed.")}
	}
	return doc.Document{s}
}
