// Package lineage decides which stored records belong to an estimator as it is now.
//
// A hash does not settle that: two plugins with one hash may use other files, or lie at other
// paths. [Settle] gives each estimator the fingerprint of a stored version that it verifies, or a
// new one. The [Ledger] that it returns then follows the scripts' files for the rest of the run.
package lineage

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/store"
)

// Config is what Settle decides by.
type Config struct {
	Stored *store.Results
	// Storing is false if no record will outlive the run, so that no probe fit is needed.
	Storing bool
	// Rerun lists the estimators to fit afresh.
	Rerun []*host.Estimator
	Host  host.Options
	// Samples returns a few trials of the study that are stored under an identity.
	Samples func(plugin.Identity) []*host.Task
}

// family is the estimators of a run that differ in their parameters alone.
type family struct {
	*Config
	members []*host.Estimator
	plugin  host.Plugin
	// twinned means that the run has another plugin with the same name and hash.
	twinned bool

	session *host.Session
	// opened is what each member opened in its probe fit, and all is all that they did.
	opened map[*host.Estimator]uses.Set
	all    uses.Set
}

// Settle completes each estimator's fingerprint.
func Settle(ctx context.Context, estimators []*host.Estimator, config Config) (*Ledger, error) {
	ledger := newLedger()
	taken := map[store.CodeID]bool{}
	for _, f := range families(estimators, &config) {
		code, reason, err := f.choose(ctx, taken)
		if err != nil {
			return nil, err
		}
		id := store.CodeID{Name: f.members[0].Name, Fingerprint: code}
		taken[id] = true
		for _, e := range f.members {
			e.Fingerprint = plugin.Fingerprint(code, config.rerun(e, code))
			ledger.reasons[e] = reason
		}
		if f.plugin.Script {
			ledger.used = append(ledger.used, store.Uses{CodeID: id, Set: f.all})
		}
	}
	return ledger, nil
}

func families(estimators []*host.Estimator, config *Config) (all []*family) {
	for _, e := range estimators {
		var own *family
		twinned := false
		for _, f := range all {
			switch {
			case store.CodeOf(f.members[0].Identity) != store.CodeOf(e.Identity):
			case f.plugin.File == e.Plugin.File:
				own = f
			default:
				f.twinned = true
				twinned = true
			}
		}
		if own == nil {
			own = &family{Config: config, plugin: e.Plugin, twinned: twinned, opened: map[*host.Estimator]uses.Set{}}
			all = append(all, own)
		}
		own.members = append(own.members, e)
		own.all.Add(e.Loaded)
	}
	return all
}

// choose returns the family's fingerprint. If it passes over the latest stored version, it says why.
func (f *family) choose(ctx context.Context, taken map[store.CodeID]bool) (code, reason string, err error) {
	first := f.members[0]
	stored := f.Stored.Codes(first.Identity)
	f.session = host.NewSession(f.Host)
	defer f.session.Close()
	if err := f.probe(ctx, stored); err != nil {
		return "", "", err
	}
	for _, candidate := range stored {
		if taken[candidate.CodeID] || !f.isAt(candidate.Paths) {
			continue
		}
		objection, err := f.verify(ctx, candidate)
		if err != nil || objection == "" {
			return candidate.Fingerprint, reason, err
		}
		if reason == "" {
			reason = objection
		}
	}
	free := func(code string) bool {
		id := store.CodeID{Name: first.Name, Fingerprint: code}
		return !taken[id] && !slices.ContainsFunc(stored, func(c *store.Code) bool { return c.CodeID == id })
	}
	// Runs that cannot see each other, such as shards, then agree on the name.
	code = plugin.Variant(first.Hash(), f.unhashed(first, first.Loaded).CodeDigest())
	return plugin.FreeVariant(code, free), reason, nil
}

// isAt reports whether records made at these paths can be the plugin's. One that is gone from
// its path may have moved, unless a twin could claim the same.
func (f *family) isAt(paths []string) bool {
	here := f.plugin.File == ""
	for _, path := range paths {
		if samePlace(path, f.plugin.File) {
			here = true
		} else if _, err := os.Stat(path); err == nil {
			return false
		}
	}
	return here || !f.twinned
}

// samePlace follows links to folders, but not to files: a program may look beside its link.
func samePlace(a, b string) bool {
	return filepath.Base(a) == filepath.Base(b) && uses.Folder(a) == uses.Folder(b)
}

// rerun counts the times that an estimator has been fitted afresh, this run included.
func (c Config) rerun(e *host.Estimator, code string) int {
	count := 0
	for _, v := range c.Stored.Versions() {
		if v.Name == e.Name && v.Params == e.Params && v.Code() == code {
			count = max(count, v.Rerun())
		}
	}
	// Two labels for one setting share their records, so they start afresh together.
	sameWork := func(other *host.Estimator) bool {
		return other.Plugin.ID() == e.Plugin.ID() && other.Name == e.Name && other.Params == e.Params
	}
	if slices.ContainsFunc(c.Rerun, sameWork) {
		count++
	}
	return count
}
