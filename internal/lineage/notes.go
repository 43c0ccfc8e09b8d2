package lineage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
)

// Replaced is a stored version whose records an estimator will no longer use.
type Replaced struct {
	*store.Version
	// Why completes a sentence that begins with the estimator's label.
	Why string
}

// Replaced lists the versions that were current until this run.
func (l *Ledger) Replaced(e *host.Estimator) (replaced []Replaced) {
	stored, reason := l.config.Stored, l.familyOf(e).reason
	current := &store.Version{Estimator: e.Estimator, File: e.Plugin.File}
	for _, old := range stored.Versions() {
		sameCode := store.CodeOf(old.Identity) == store.CodeOf(e.Identity)
		var why string
		switch {
		case sameCode && old.Params == e.Params && old.Rerun() < e.Rerun():
			why = "is fitted afresh"
		case l.runs(old): // One script may run in two interpreters.
			continue
		case !current.Revises(old) || old.Label != e.Label && old.Params != e.Params:
			continue
		case old.Hash() == e.Hash() && reason != "":
			why = fmt.Sprintf("has changed (%s)", reason)
		default:
			why = fmt.Sprintf("has changed (%s, was %s)", e.Fingerprint, old.Fingerprint)
		}
		if !stored.Outdated(old) {
			replaced = append(replaced, Replaced{old, why})
		}
	}
	return replaced
}

// runs reports whether one of this run's plugins has the code of a stored version.
func (l *Ledger) runs(v *store.Version) bool {
	return slices.ContainsFunc(l.families, func(f *family) bool {
		return store.CodeOf(f.members[0].Identity) == store.CodeOf(v.Identity)
	})
}

// ChangedPackages describes the installed packages that have another version now than in
// some of the estimator's stored records, or returns "".
func (l *Ledger) ChangedPackages(e *host.Estimator) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := l.familyOf(e).entry
	version := l.config.Stored.Version(e.Identity)
	if version == nil {
		return ""
	}
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(entry.Packages)) {
		now := entry.Packages[name]
		before := slices.DeleteFunc(slices.Clone(version.Packages[name]), func(own string) bool { return own == now })
		if len(before) > 0 {
			changes = append(changes, fmt.Sprintf("%s is %s, and was %s", name, now, strings.Join(before, " or ")))
		}
	}
	return strings.Join(changes, "; ")
}

// UnsteadyExtras lists the estimator's extras that differed between two fits of one trial.
func (l *Ledger) UnsteadyExtras(e *host.Estimator) (names []string) {
	if i := slices.IndexFunc(l.checked, func(m *member) bool { return m.Estimator == e }); i >= 0 {
		for name := range l.checked[i].unsteady.Range {
			names = append(names, strings.TrimPrefix(name.(string), record.ExtraPrefix))
		}
	}
	slices.Sort(names)
	return names
}
