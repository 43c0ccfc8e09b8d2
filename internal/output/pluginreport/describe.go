// Package pluginreport turns what is learnt of plugins outside a study into documents: what they
// are ([Describe]), whether they keep the contract ([Findings]), and how long they would take ([Forecast]).
package pluginreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Title is a plugin's label, with its kind unless it is an estimator.
func Title(e *host.Estimator) string {
	if e.Plugin.Kind == wire.KindEstimator {
		return e.Label
	}
	return e.Label + " (" + e.Plugin.Kind + ")"
}

// Describe lays out an estimator that a name selected.
func Describe(e *host.Estimator, selectedBy string) doc.Section {
	s := doc.Section{Title: Title(e)}
	if e.Label != selectedBy {
		s.Title += fmt.Sprintf(" (%s selects it too)", selectedBy)
	}
	s.Note(e.Info.Summary)
	switch e.Plugin.Kind {
	case wire.KindEstimator:
		noteTold(&s, e.Told)
	case wire.KindGenerator:
		s.Note("reads: " + cmp.Or(strings.Join(e.Info.Uses, ", "), "no axis"))
	}
	for _, p := range e.Info.Parameters {
		s.Note(strings.TrimSpace(fmt.Sprintf("parameter %s=%s  %s", p.Name, e.Values[p.Name], p.Summary)))
	}
	if e.Info.Citation != "" {
		s.Note("source: " + e.Info.Citation)
	}
	return s
}

func noteTold(s *doc.Section, told plugin.Told) {
	if always := told.In(); always != "" {
		s.Note("told: " + always.Symbols())
	} else {
		s.Note("told: nothing")
	}
	if side := told.Side(); side != "" {
		s.Note("uses, where known: " + strings.Join(side.Names(), ", "))
	}
}
