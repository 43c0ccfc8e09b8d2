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
		Document: func(format string) doc.Document {
			if format == doc.Latex {
				return explainBold(layout(r))
			}
			return layout(r)
		},
		JSON: func() any { return jsonReport(r) },
		Frame: func() *doc.Frame {
			t := newTidy(r.Cells())
			t.addReport(r)
			return t.Frame
		},
	}
}
