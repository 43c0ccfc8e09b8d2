package lineage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/store"
)

// Ledger is what a run's plugins have used and answered so far. It is safe for concurrent use.
type Ledger struct {
	// Save, if set, gets all the entries whenever one changes. Set it before any trial is fitted.
	Save func([]store.Uses) error

	config   *Config
	mu       sync.Mutex
	families []*family
	// checked has the members whose answers are compared.
	checked []*member
}

func newLedger(config *Config) *Ledger {
	l := &Ledger{config: config}
	// Each kind works on what those before it give, so they are settled in this order.
	plugins := slices.Concat(config.Generators, config.Estimators, config.Metrics)
	for _, alike := range group.By(plugins, func(e *host.Estimator) store.CodeID { return store.CodeOf(e.Identity) }) {
		byFile := group.By(alike, func(e *host.Estimator) string { return e.Plugin.File })
		for _, own := range byFile {
			f := &family{Config: config, plugin: own[0].Plugin, copied: len(byFile) > 1}
			for _, e := range own {
				f.members = append(f.members, &member{Estimator: e})
			}
			l.families = append(l.families, f)
			l.checked = append(l.checked, f.checked()...)
		}
	}
	return l
}

// familyOf returns an empty one for a built-in that joined the run later.
func (l *Ledger) familyOf(e *host.Estimator) *family {
	for _, f := range l.families {
		if first := f.members[0]; first.Name == e.Name && first.Hash() == e.Hash() && f.plugin.File == e.Plugin.File {
			return f
		}
	}
	return &family{}
}

// Uses returns a copy of the entries. A built-in has none.
func (l *Ledger) Uses() []store.Uses {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.snapshot()
}

func (l *Ledger) snapshot() (entries []store.Uses) {
	for _, f := range l.families {
		if f.plugin.File != "" {
			entry := f.entry
			entry.Set = uses.Set{}
			entry.Add(f.entry.Set)
			entries = append(entries, entry)
		}
	}
	return entries
}

// Following returns options under which scripts report to the ledger, before any answer that depends on a file.
func (l *Ledger) Following(options host.Options) host.Options {
	options.Used = l.Add
	return options
}

// Add takes in what one of a script's processes has used. It is an error that two processes saw
// different contents in a file.
func (l *Ledger) Add(e *host.Estimator, set uses.Set) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry := &l.familyOf(e).entry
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
	if entry.Size() == before || l.Save == nil {
		return nil
	}
	return l.Save(l.snapshot())
}

// Confirm ends a run: the workers' processes must still answer as the plugins did at its start. If one does
// not, the error is ErrMixed, and its entry says so.
func (l *Ledger) Confirm(ctx context.Context, sessions []*host.Session) error {
	errs := make([]error, len(l.checked))
	var workers sync.WaitGroup
	for _, session := range sessions {
		workers.Go(func() {
			for i, m := range l.checked {
				err := l.config.confirm(ctx, session, m)
				l.mu.Lock()
				if errors.Is(err, ErrMixed) {
					l.familyOf(m.Estimator).entry.Mixed = true
					errs[i] = err
				}
				errs[i] = cmp.Or(errs[i], err)
				l.mu.Unlock()
			}
		})
	}
	workers.Wait()
	err := errors.Join(errs...)
	if errors.Is(err, ErrMixed) && l.Save != nil {
		return errors.Join(err, l.Save(l.Uses()))
	}
	return err
}

// Differs reports whether some other results have the plugin's fingerprint for another version of it.
func (l *Ledger) Differs(e *host.Estimator, results *store.Results) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	code := results.Code(e.Identity)
	return code != nil && !code.Admits(l.familyOf(e).entry)
}
