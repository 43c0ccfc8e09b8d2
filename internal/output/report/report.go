// Package report writes a summary in each output format.
package report

import (
	"io"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Output formats.
const (
	Table    = "table"
	Markdown = "markdown"
	Latex    = "latex"
	CSV      = "csv"
	JSON     = "json"
)

// Formats lists what Write accepts.
var Formats = []string{Table, Markdown, Latex, CSV, JSON}

// CheckFormat returns an error unless format is one of those allowed.
func CheckFormat(format string, allowed []string) error {
	if slices.Contains(allowed, format) {
		return nil
	}
	return suggest.Unknown("--format", format, allowed)
}

// Write writes the report to out. CSV has no room for notes, so they go to remarks.
func Write(out, remarks io.Writer, format string, r summary.Report) error {
	switch format {
	case JSON:
		return WriteJSON(out, jsonReport(r))
	case CSV:
		if err := newTidyWriter(out).finish(r); err != nil {
			return err
		}
		return layout(r).notesOnly().Write(remarks, Table)
	case Latex:
		return explainBold(layout(r)).Write(out, format)
	default:
		return layout(r).Write(out, format)
	}
}
