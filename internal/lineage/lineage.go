// Package lineage decides which stored records belong to a plugin as it is now.
//
// A hash does not settle that: a plugin may read a file, a variable or a database. So [Settle] asks each
// plugin again, and gives it the fingerprint of a stored version whose answers it repeats, or else a
// new one. The run stores a few of its answers as witnesses, by which the store tells apart runs that
// never saw each other. A sample cannot show an edit that changes only rare trials, or only the
// time, so the [Ledger] also follows the files that scripts are seen to use. Start at Settle.
package lineage

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
)

// Config is what Settle decides by.
type Config struct {
	Stored                          *store.Results
	Generators, Estimators, Metrics []*host.Estimator
	// Rerun lists the estimators to fit afresh, and Unrepeatable the plugins whose answers are not compared.
	Rerun, Unrepeatable []*host.Estimator
	// Scorers are the built-in ones that the study asks for.
	Scorers []runner.Scorer

	Source synth.Source
	Cells  []data.Cell
	Trials int
	// Searching means that any stored cell may be used, and Sharded that other runs share the work.
	Searching, Sharded bool

	Host    host.Options
	Workers int
	// Notef says why there is a wait.
	Notef func(format string, args ...any)
}

// family is the plugins of a run that differ in their parameters alone.
type family struct {
	*Config
	members []*member
	plugin  host.Plugin
	// copied means that the run has another plugin with the same name and hash.
	copied bool
	// entry is what the run stores of the family.
	entry store.Uses
	// reason says why it is not the latest stored version with its hash.
	reason string
}

// Settle completes each plugin's fingerprint. It is an error that one does not repeat its own answers.
func Settle(ctx context.Context, config Config) (*Ledger, error) {
	ledger := newLedger(&config)
	if err := config.takeWitnesses(ctx, ledger.checked, ledger.Following(config.Host)); err != nil {
		return nil, err
	}
	taken := map[store.CodeID]bool{}
	for _, f := range ledger.families {
		f.entry.Set = f.used()
		code, err := f.choose(ctx, taken)
		if err != nil {
			return nil, err
		}
		f.entry.CodeID = store.CodeID{Name: f.members[0].Name, Fingerprint: code}
		f.entry.Witnesses = f.witnesses()
		taken[f.entry.CodeID] = true
		for _, m := range f.members {
			reruns := config.reruns(m.Estimator, code)
			if slices.ContainsFunc(config.Rerun, m.sameWork) {
				reruns++
			}
			m.Fingerprint = plugin.Fingerprint(code, reruns)
		}
	}
	return ledger, nil
}

// used includes what the family's script used as it loaded.
func (f *family) used() (set uses.Set) {
	set.Add(f.members[0].Loaded)
	set.Add(f.entry.Set)
	return set
}

// checked lists the members whose answers are compared. A built-in's revision stands for its answers.
func (f *family) checked() []*member {
	return slices.DeleteFunc(slices.Clone(f.members), func(m *member) bool {
		return m.Builtin() || slices.Contains(f.Unrepeatable, m.Estimator)
	})
}

// witnesses are those that the run stores, without the extras that the seed does not decide.
func (f *family) witnesses() record.Witnesses {
	witnesses := record.Witnesses{}
	for _, m := range f.members {
		for _, w := range m.witnesses {
			steady := maps.Clone(w.found)
			maps.DeleteFunc(steady, func(name string, _ float64) bool { return m.isUnsteady(name) })
			witnesses[w.digest(w.given)] = steady
		}
	}
	return witnesses
}

// choose returns the family's fingerprint. If it passes over the latest stored version, it notes why.
func (f *family) choose(ctx context.Context, taken map[store.CodeID]bool) (string, error) {
	first := f.members[0]
	stored := f.Stored.Codes(first.Identity)
	for _, candidate := range stored {
		if taken[candidate.CodeID] || candidate.Mixed || !f.isAt(candidate.Paths) {
			continue
		}
		err := f.verify(ctx, candidate)
		reason, refused := errors.AsType[objection](err)
		if !refused {
			return candidate.Fingerprint, err
		}
		f.reason = cmp.Or(f.reason, string(reason))
	}
	free := func(code string) bool {
		id := store.CodeID{Name: first.Name, Fingerprint: code}
		return !taken[id] && !slices.ContainsFunc(stored, func(c *store.Code) bool { return c.CodeID == id })
	}
	// Runs that cannot see each other, such as shards, then agree on the name.
	code := plugin.Variant(first.Hash(), f.unhashed(first.Loaded).CodeDigest())
	return plugin.FreeVariant(code, free), nil
}

// unhashed leaves out the files that the plugin's hash covers.
func (f *family) unhashed(set uses.Set) uses.Set {
	files := maps.Clone(set.Files)
	for _, source := range f.members[0].Info.Sources {
		delete(files, uses.Relative(f.plugin.File, source))
	}
	return uses.Set{Files: files}
}

// isAt reports whether records made at these paths can be the plugin's. One that is gone from
// its path may have moved, unless a copy could claim the same.
func (f *family) isAt(paths []string) bool {
	here := f.plugin.File == ""
	for _, path := range paths {
		if samePlace(path, f.plugin.File) {
			here = true
		} else if _, err := os.Stat(path); err == nil {
			return false
		}
	}
	return here || !f.copied
}

// samePlace follows links to folders, but not to files: a program may look beside its link.
func samePlace(a, b string) bool {
	return filepath.Base(a) == filepath.Base(b) && uses.Folder(a) == uses.Folder(b)
}

// reruns counts the times that an estimator has been started afresh before this run.
func (c *Config) reruns(e *host.Estimator, code string) (count int) {
	for _, v := range c.Stored.Versions() {
		if v.Name == e.Name && v.Params == e.Params && v.Code() == code {
			count = max(count, v.Rerun())
		}
	}
	return count
}

// sameWork is true of two labels for one setting. They share their records, so they start afresh together.
func (m *member) sameWork(other *host.Estimator) bool {
	return other.Plugin.ID() == m.Plugin.ID() && other.Name == m.Name && other.Params == m.Params
}
