package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// openResults reads what is stored, and decides which of it is the estimators' own.
func (b *bench) openResults(ctx context.Context) (err error) {
	if err := (suite{b}).checkRerun(); err != nil && !b.options.inSuite {
		return err
	}
	var dirs []string
	if _, err := os.Stat(b.out); !errors.Is(err, fs.ErrNotExist) {
		dirs = append(dirs, b.out)
	}
	b.stored, err = store.ReadFor(b.Files, dirs...)
	if err != nil {
		return err
	}
	b.ledger, err = lineage.Settle(ctx, lineage.Config{
		Stored: b.stored, Generators: b.generators.all, Estimators: b.estimators, Metrics: b.scorers.plugins,
		Rerun: b.named(b.options.Rerun, b.estimators), Unrepeatable: b.unrepeatable(),
		Scorers: scorers{builtin: b.scorers.builtin}.all(),
		Source:  b.Source(), Cells: b.Cells, Trials: b.Trials,
		Searching: b.options.searching, Sharded: b.options.sharded,
		Host: b.hostOptions(), Workers: b.Workers, Notef: b.statusf,
	})
	// Cells name their generator by its fingerprint, which may only now be complete.
	hasVariant := func(g *host.Estimator) bool { return g.Code() != g.Hash() }
	if err == nil && slices.ContainsFunc(b.generators.all, hasVariant) {
		b.Study, err = b.generators.resolve(ctx, b.spec)
	}
	return err
}

// named returns the plugins that a list names.
func (b *bench) named(list setting.Value, plugins []*host.Estimator) []*host.Estimator {
	return slices.DeleteFunc(slices.Clone(plugins), func(p *host.Estimator) bool {
		return !slices.ContainsFunc(list.Items(), func(name setting.Value) bool {
			return b.Catalog.Selects(name.Text, p.Estimator) || name.Text == p.Spec || name.Text == p.Info.Name
		})
	})
}

// checkRerun refuses a name that no set-up has.
func (s suite) checkRerun() error {
	var estimators []*host.Estimator
	var labels []string
	for _, b := range s {
		estimators = append(estimators, b.estimators...)
		labels = append(labels, b.labels()...)
	}
	slices.Sort(labels)
	for _, name := range s[0].options.Rerun.Items() {
		if len(s[0].named(name, estimators)) == 0 {
			unknown := suggest.Unknown("label", name.Text, slices.Compact(labels))
			return name.Errorf("it must be among the study's estimators: %w", unknown)
		}
	}
	return nil
}

// unrepeatable passes over names that the study lacks, since a flag may have replaced the file's estimators.
func (b *bench) unrepeatable() []*host.Estimator {
	plugins := b.named(b.spec.Unrepeatable, slices.Concat(b.estimators, b.otherPlugins()))
	return slices.DeleteFunc(plugins, (*host.Estimator).Builtin)
}

// confirm makes sure that no plugin changed while the run was making records.
func (b *bench) confirm(ctx context.Context) error {
	if b.display.Recorded == 0 {
		return nil
	}
	err := b.ledger.Confirm(ctx, b.runner.Sessions())
	if errors.Is(err, lineage.ErrMixed) && b.writer != nil {
		return errors.Join(err, b.writer.SetUses(b.ledger.Uses()))
	}
	return err
}

// announceUnchecked names what the seed does not decide.
func (b *bench) announceUnchecked() {
	for _, p := range b.unrepeatable() {
		b.sayf("%s is taken to be unrepeatable: another run may give other numbers, "+
			"and stored results are used unless its files have changed", p.Label)
	}
	for _, e := range b.estimators {
		if names := b.ledger.UnsteadyExtras(e); names != nil {
			b.sayf("%s: the seed does not decide these extras, which differ between two fits of a trial: %s",
				e.Label, strings.Join(names, ", "))
		}
	}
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
			b.sayf("%s: an installed package has changed (%s); no answer was seen to change, so its stored "+
				"records are still used, and --rerun %[1]s fits it afresh", e.Label, changes)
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
		inStudy := listed[key.Cell] || b.options.searching
		if key.Identity == e && sameDraws && inStudy {
			outcomes := record.Between(b.stored.Records.Outcomes(key), 0, b.Trials)
			series = append(series, record.Series{Outcomes: outcomes})
		}
	}
	return series
}
