// Package report lays out summaries, verdicts and thresholds in each output format. It computes
// nothing: every number comes from an analysis. Start at [Write].
package report

import (
	"io"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// Write writes the report to out. CSV has no room for notes, so they go to remarks.
func Write(out, remarks io.Writer, format string, r summary.Report) error {
	switch format {
	case doc.JSON:
		return doc.WriteJSON(out, jsonReport(r))
	case doc.CSV:
		if err := newTidyWriter(out, r.Cells()).finish(r); err != nil {
			return err
		}
		return layout(r).NotesOnly().Write(remarks, doc.Table)
	case doc.Latex:
		return explainBold(layout(r)).Write(out, format)
	default:
		return layout(r).Write(out, format)
	}
}
