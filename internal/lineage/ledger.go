package lineage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/store"
)

// Ledger is what a run's plugins have used and answered so far. It is safe for concurrent use.
type Ledger struct {
	config  *Config
	members []*member

	mu   sync.Mutex
	used []store.Uses
	// reasons says why an estimator is not the latest stored version with its hash.
	reasons map[*host.Estimator]string
}

// Uses returns a copy of the entries.
func (l *Ledger) Uses() []store.Uses {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.snapshot()
}

func (l *Ledger) snapshot() (entries []store.Uses) {
	for _, used := range l.used {
		entry := store.Uses{CodeID: used.CodeID, Witnesses: used.Witnesses, Mixed: used.Mixed}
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

// Confirm ends a run: the workers' processes must still answer as the plugins did at its start. If one does
// not, the error is ErrMixed, and its entry says so.
func (l *Ledger) Confirm(ctx context.Context, sessions []*host.Session) error {
	errs := make([]error, len(l.members))
	var workers sync.WaitGroup
	for _, session := range sessions {
		workers.Go(func() {
			for i, m := range l.members {
				err := l.config.confirm(ctx, session, m)
				l.mu.Lock()
				if errors.Is(err, ErrMixed) {
					l.entry(m.Estimator).Mixed = true
					errs[i] = err
				}
				errs[i] = cmp.Or(errs[i], err)
				l.mu.Unlock()
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}

// Differs reports whether some other results have the plugin's fingerprint for another version of it.
func (l *Ledger) Differs(e *host.Estimator, results *store.Results) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	code := results.Code(e.Identity)
	return code != nil && !code.Admits(*l.entry(e))
}

// entry is nil for a built-in.
func (l *Ledger) entry(e *host.Estimator) *store.Uses {
	i := slices.IndexFunc(l.used, func(used store.Uses) bool { return used.CodeID == store.CodeOf(e.Identity) })
	if i < 0 {
		return nil
	}
	return &l.used[i]
}
