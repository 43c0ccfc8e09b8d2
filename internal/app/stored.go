package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// openResults reads what is stored, and decides which of it is the estimators' own.
func (b *bench) openResults(ctx context.Context) error {
	rerun, err := b.toRerun()
	if err != nil {
		return err
	}
	var dirs []string
	if _, err := os.Stat(b.out); !errors.Is(err, fs.ErrNotExist) {
		dirs = append(dirs, b.out)
	}
	b.stored, err = store.ReadRenaming(b.Files.Renamed(), dirs...)
	if err != nil {
		return err
	}
	b.ledger, err = lineage.Settle(ctx, slices.Concat(b.estimators, b.otherPlugins()), lineage.Config{
		Stored: b.stored, Storing: b.out != "", Rerun: rerun, Samples: b.storedTrials, Host: b.hostOptions(),
	})
	// Cells name their generator by its fingerprint, which may only now be complete.
	hasVariant := func(g *host.Estimator) bool { return g.Code() != g.Hash() }
	if err == nil && slices.ContainsFunc(b.generators.all, hasVariant) {
		b.Study, err = b.generators.resolve(ctx, b.spec)
	}
	return err
}

func (b *bench) toRerun() (rerun []*host.Estimator, err error) {
	for _, name := range b.options.Rerun.Items() {
		before := len(rerun)
		for _, e := range b.estimators {
			if b.Catalog.Selects(name.Text, e.Estimator) || e.Spec == name.Text {
				rerun = append(rerun, e)
			}
		}
		if len(rerun) == before {
			unknown := suggest.Unknown("label", name.Text, b.labels())
			return nil, name.Errorf("it must be among the study's estimators: %w", unknown)
		}
	}
	return rerun, nil
}

// storedTrials draws a trial that the estimator answered in its first cell, and one in its last.
func (b *bench) storedTrials(e plugin.Identity) (tasks []*host.Task) {
	var keys []record.Key
	answered := func(o record.Outcome) bool { return o.Status == record.OK }
	for _, key := range b.stored.Records.Keys() {
		hasData := key.Cell.File() == "" || b.Files[key.Cell.File()] != nil
		drawable := key.Generator == synth.Version && key.Cell.Unknown() == nil && hasData
		drawable = drawable && key.Cell.Generator() == ""
		if key.Identity == e && drawable && slices.ContainsFunc(b.stored.Records.Outcomes(key), answered) {
			keys = append(keys, key)
		}
	}
	if len(keys) > 2 {
		keys = []record.Key{keys[0], keys[len(keys)-1]}
	}
	for _, key := range keys {
		outcomes := b.stored.Records.Outcomes(key)
		trial := outcomes[slices.IndexFunc(outcomes, answered)].Trial
		dataset := synth.Source{Seed: key.Seed, Files: b.Files}.Draw(key.Cell, trial)
		tasks = append(tasks, host.NewTask(&dataset.Problem))
	}
	return tasks
}

// used stores what a script has used, before any record that depends on it.
func (b *bench) used(e *host.Estimator, set uses.Set) error {
	return b.ledger.Add(e, set, func(all []store.Uses) error {
		if b.writer == nil {
			return nil
		}
		return b.writer.SetUses(all)
	})
}

// announceStored names the plugins that have changed since they last ran here, and
// the failures that will be reused.
func (b *bench) announceStored() {
	for _, e := range b.estimators {
		for _, old := range b.ledger.Replaced(e, b.stored) {
			if count, _ := b.countStored(old.Identity); count > 0 {
				records := doc.Count(count, "record")
				b.sayf("%s %s: its %s from before will be kept but not used", e.Label, old.Why, records)
			}
		}
		if changes := b.ledger.ChangedPackages(e, b.stored); changes != "" {
			b.sayf("%s: an installed package has changed (%s); its stored records are still used, "+
				"and --rerun %[1]s fits it afresh", e.Label, changes)
		}
		if _, failed := b.countStored(e.Identity); failed > 0 && !b.options.RetryFailed {
			b.sayf("%s has %s; --retry-failed runs them again", e.Label, doc.Count(failed, "stored failure"))
		}
	}
	b.announceChangedPlugins()
	b.announceUnscored()
}

// announceChangedPlugins speaks once of a generator or a metric, whatever its parameters.
func (b *bench) announceChangedPlugins() {
	lost := map[string]string{wire.KindGenerator: "records", wire.KindMetric: "scores"}
	seen := map[store.CodeID]bool{}
	for _, p := range b.otherPlugins() {
		if seen[store.CodeOf(p.Identity)] {
			continue
		}
		seen[store.CodeOf(p.Identity)] = true
		kind := p.Plugin.Kind
		if replaced := b.ledger.Replaced(p, b.stored); replaced != nil {
			b.sayf("the %s %s %s: its %s from before will be kept but not used",
				kind, p.Label, replaced[0].Why, lost[kind])
		}
		if changes := b.ledger.ChangedPackages(p, b.stored); changes != "" {
			b.sayf("the %s %s: an installed package has changed (%s); its stored %s are still used",
				kind, p.Label, changes, lost[kind])
		}
	}
}

func (b *bench) countStored(e plugin.Identity) (count, failed int) {
	for _, s := range b.storedSeries(e) {
		count += len(s.Outcomes)
		failed += s.Count(record.Failed)
	}
	return count, failed
}

// storedSeries has an estimator's records among the study's trials. A search fits other cells
// than it lists, so for one of those every cell counts.
func (b *bench) storedSeries(e plugin.Identity) (series []record.Series) {
	listed := map[data.Cell]bool{}
	for _, cell := range b.Cells {
		listed[cell] = true
	}
	for _, key := range b.stored.Records.Keys() {
		sameDraws := key.Generator == synth.Version && key.Seed == b.Seed
		inStudy := listed[key.Cell] || b.searching
		if key.Identity == e && sameDraws && inStudy {
			outcomes := record.Between(b.stored.Records.Outcomes(key), 0, b.Trials)
			series = append(series, record.Series{Outcomes: outcomes})
		}
	}
	return series
}
