package lineage

import (
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/store"
)

// Ledger is what a run's scripts have used so far. It is safe for concurrent use.
type Ledger struct {
	mu   sync.Mutex
	used []store.Uses
	// reasons says why an estimator is not the latest stored version with its hash.
	reasons map[*host.Estimator]string
}

func newLedger() *Ledger { return &Ledger{reasons: map[*host.Estimator]string{}} }

// Uses returns a copy of the entries.
func (l *Ledger) Uses() []store.Uses {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.snapshot()
}

func (l *Ledger) snapshot() (entries []store.Uses) {
	for _, used := range l.used {
		entry := store.Uses{CodeID: used.CodeID}
		entry.Add(used.Set)
		entries = append(entries, entry)
	}
	return entries
}

// Add takes in what one of a script's processes has used. If any of it is new, save gets all the
// entries. It is an error that two processes saw different contents in a file.
func (l *Ledger) Add(e *host.Estimator, set uses.Set, save func([]store.Uses) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := l.entry(e)
	if path := entry.Conflict(set); path != "" {
		return host.ChangedError{Label: e.Label, File: path}
	}
	for name, version := range set.Packages {
		if known := entry.Packages[name]; known != "" && known != version {
			return host.ChangedError{Label: e.Label, File: "the package " + name}
		}
	}
	before := entry.Size()
	entry.Add(set)
	if entry.Size() == before {
		return nil
	}
	return save(l.snapshot())
}

// entry is nil unless the estimator is a script.
func (l *Ledger) entry(e *host.Estimator) *store.Uses {
	i := slices.IndexFunc(l.used, func(used store.Uses) bool { return used.CodeID == store.CodeOf(e.Identity) })
	if i < 0 {
		return nil
	}
	return &l.used[i]
}
