package lineage

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/store"
)

// Replaced is a stored version whose records an estimator will no longer use.
type Replaced struct {
	*store.Version
	// Why completes a sentence that begins with the estimator's label.
	Why string
}

// Replaced lists the versions that were current until this run.
func (l *Ledger) Replaced(e *host.Estimator, stored *store.Results) (replaced []Replaced) {
	current := &store.Version{Estimator: e.Estimator, File: e.Plugin.File}
	for _, old := range stored.Versions() {
		sameCode := store.CodeOf(old.Identity) == store.CodeOf(e.Identity)
		var why string
		switch {
		case sameCode && old.Params == e.Params && old.Rerun() < e.Rerun():
			why = "is fitted afresh"
		case !current.Revises(old) || old.Label != e.Label && old.Params != e.Params:
			continue
		case old.Hash() == e.Hash() && l.reasons[e] != "":
			why = fmt.Sprintf("has changed (%s)", l.reasons[e])
		default:
			why = fmt.Sprintf("has changed (%s, was %s)", e.Fingerprint, old.Fingerprint)
		}
		if !stored.Outdated(old) {
			replaced = append(replaced, Replaced{old, why})
		}
	}
	return replaced
}

// ChangedPackages describes the installed packages that have another version now than in
// some of the estimator's stored records, or returns "".
func (l *Ledger) ChangedPackages(e *host.Estimator, stored *store.Results) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := l.entry(e)
	version := stored.Version(e.Identity)
	if entry == nil || version == nil {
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

// MixedPackages describes the installed packages that had several versions in an estimator's
// stored records, or returns "".
func MixedPackages(version *store.Version) string {
	var mixed []string
	for _, name := range slices.Sorted(maps.Keys(version.Packages)) {
		if versions := version.Packages[name]; len(versions) > 1 {
			mixed = append(mixed, name+" "+strings.Join(versions, " and "))
		}
	}
	return strings.Join(mixed, "; ")
}

// UnsteadyExtras lists the estimator's extras that differed between two fits of one trial.
func (l *Ledger) UnsteadyExtras(e *host.Estimator) []string {
	i := slices.IndexFunc(l.members, func(m *member) bool { return m.Estimator == e })
	if i < 0 {
		return nil
	}
	return l.members[i].unsteadyExtras()
}
