package pluginreport

import (
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/conformance"
)

// Findings lays out a plugin's checks. A reason that several share is given once.
func Findings(label string, findings []conformance.Finding, replay func(conformance.Finding) string) doc.Section {
	s := doc.Section{Title: label, Header: []string{"check", "result"}, TextColumns: 2}
	explained := map[string]bool{}
	for _, f := range findings {
		s.Rows = append(s.Rows, []string{f.Check, f.Verdict})
		if f.Reason == "" || explained[f.Reason] {
			continue
		}
		note := doc.Note{Text: f.Check + ": " + f.Reason}
		explained[f.Reason] = true
		if f.Failure != nil {
			note.Verbatim = append(doc.Excerpt(f.Failure.Stderr), replay(f))
		}
		s.Notes = append(s.Notes, note)
	}
	return s
}
