// Package pluginreport lays out what is learnt of plugins outside a study: what they are, whether
// they keep the contract, and how long they would take.
package pluginreport

import (
	"fmt"
	"strings"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// Describe lays out an estimator that a name selected.
func Describe(e *host.Estimator, selectedBy string) doc.Section {
	s := doc.Section{Title: e.Label}
	if e.Label != selectedBy {
		s.Title += fmt.Sprintf(" (%s selects it too)", selectedBy)
	}
	s.Note(e.Info.Summary)
	if e.Told == "" {
		s.Note("told: nothing")
	} else {
		s.Note("told: " + e.Told.Symbols())
	}
	for _, p := range e.Info.Parameters {
		s.Note(strings.TrimSpace(fmt.Sprintf("parameter %s=%s  %s", p.Name, e.Values[p.Name], p.Summary)))
	}
	if e.Info.Citation != "" {
		s.Note("source: " + e.Info.Citation)
	}
	return s
}
