package bench

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app"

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
func (b *Bench) openResults(ctx context.Context) (err error) {
	if err := CheckRerun(b); err != nil && !b.request.InSuite {
		return err
	}
	var dirs []string
	if _, err := os.Stat(b.Out); !errors.Is(err, fs.ErrNotExist) {
		dirs = append(dirs, b.Out)
	}
	b.Stored, err = store.ReadFor(b.Files, dirs...)
	if err != nil {
		return err
	}
	b.Ledger, err = lineage.Settle(ctx, lineage.Config{
		Stored: b.Stored, Generators: b.generators.All, Estimators: b.Estimators, Metrics: b.Scorers.Plugins,
		Rerun: b.named(b.request.Rerun, b.Estimators), Unrepeatable: b.unrepeatable(),
		Scorers: app.Scorers{Builtin: b.Scorers.Builtin}.All(),
		Source:  b.Source(), Cells: b.Cells, Trials: b.Trials,
		Searching: b.request.Searching, Sharded: b.Shard.Count > 0,
		Host: b.Host, Workers: b.Workers, Notef: b.Statusf,
	})
	// Cells name their generator by its fingerprint, which may only now be complete.
	hasVariant := func(g *host.Estimator) bool { return g.Code() != g.Hash() }
	if err == nil && slices.ContainsFunc(b.generators.All, hasVariant) {
		b.Study, err = b.generators.Resolve(ctx, b.Spec)
	}
	return err
}

// named returns the plugins that a list names.
func (b *Bench) named(list setting.Value, plugins []*host.Estimator) []*host.Estimator {
	return slices.DeleteFunc(slices.Clone(plugins), func(p *host.Estimator) bool {
		return !slices.ContainsFunc(list.Items(), func(name setting.Value) bool {
			return b.Catalog.Selects(name.Text, p.Estimator) || name.Text == p.Spec || name.Text == p.Info.Name
		})
	})
}

// CheckRerun refuses a name that none of the benches has.
func CheckRerun(benches ...*Bench) error {
	var estimators []*host.Estimator
	var labels []string
	for _, b := range benches {
		estimators = append(estimators, b.Estimators...)
		labels = append(labels, b.Labels()...)
	}
	slices.Sort(labels)
	for _, name := range benches[0].request.Rerun.Items() {
		if len(benches[0].named(name, estimators)) == 0 {
			unknown := suggest.Unknown("label", name.Text, slices.Compact(labels))
			return name.Errorf("it must be among the study's estimators: %w", unknown)
		}
	}
	return nil
}

// unrepeatable passes over names that the study lacks, since a flag may have replaced the file's estimators.
func (b *Bench) unrepeatable() []*host.Estimator {
	plugins := b.named(b.Spec.Unrepeatable, slices.Concat(b.Estimators, b.OtherPlugins()))
	return slices.DeleteFunc(plugins, (*host.Estimator).Builtin)
}

// confirm makes sure that no plugin changed while the run was making records.
func (b *Bench) confirm(ctx context.Context) error {
	if b.Display.Recorded == 0 {
		return nil
	}
	err := b.Ledger.Confirm(ctx, b.Runner.Sessions())
	if errors.Is(err, lineage.ErrMixed) && b.writer != nil {
		return errors.Join(err, b.writer.SetUses(b.Ledger.Uses()))
	}
	return err
}

// announceUnchecked names what the seed does not decide.
func (b *Bench) announceUnchecked() {
	for _, p := range b.unrepeatable() {
		b.Sayf("%s is taken to be unrepeatable: another run may give other numbers, "+
			"and stored results are used unless its files have changed", p.Label)
	}
	for _, e := range b.Estimators {
		if names := b.Ledger.UnsteadyExtras(e); names != nil {
			b.Sayf("%s: the seed does not decide these extras, which differ between two fits of a trial: %s",
				e.Label, strings.Join(names, ", "))
		}
	}
}

// used stores what a script has used, before any record that depends on it.
func (b *Bench) used(e *host.Estimator, set uses.Set) error {
	return b.Ledger.Add(e, set, func(all []store.Uses) error {
		if b.writer == nil {
			return nil
		}
		return b.writer.SetUses(all)
	})
}

// AnnounceStored names the plugins that have changed since they last ran here, and
// the failures that will be reused.
func (b *Bench) AnnounceStored() {
	for _, e := range b.Estimators {
		for _, old := range b.Ledger.Replaced(e, b.Stored) {
			if count, _ := b.countStored(old.Identity); count > 0 {
				records := doc.Count(count, "record")
				b.Sayf("%s %s: its %s from before will be kept but not used", e.Label, old.Why, records)
			}
		}
		if changes := b.Ledger.ChangedPackages(e, b.Stored); changes != "" {
			b.Sayf("%s: an installed package has changed (%s); no answer was seen to change, so its stored "+
				"records are still used, and --rerun %[1]s fits it afresh", e.Label, changes)
		}
		if _, failed := b.countStored(e.Identity); failed > 0 && !b.request.RetryFailed {
			b.Sayf("%s has %s; --retry-failed runs them again", e.Label, doc.Count(failed, "stored failure"))
		}
	}
	b.announceChangedPlugins()
	b.announceUnscored()
}

// announceChangedPlugins speaks once of a generator or a metric, whatever its parameters.
func (b *Bench) announceChangedPlugins() {
	lost := map[string]string{wire.KindGenerator: "records", wire.KindMetric: "scores"}
	seen := map[store.CodeID]bool{}
	for _, p := range b.OtherPlugins() {
		if seen[store.CodeOf(p.Identity)] {
			continue
		}
		seen[store.CodeOf(p.Identity)] = true
		kind := p.Plugin.Kind
		if replaced := b.Ledger.Replaced(p, b.Stored); replaced != nil {
			b.Sayf("the %s %s %s: its %s from before will be kept but not used",
				kind, p.Label, replaced[0].Why, lost[kind])
		}
		if changes := b.Ledger.ChangedPackages(p, b.Stored); changes != "" {
			b.Sayf("the %s %s: an installed package has changed (%s); its stored %s are still used",
				kind, p.Label, changes, lost[kind])
		}
	}
}

func (b *Bench) countStored(e plugin.Identity) (count, failed int) {
	for _, s := range b.storedSeries(e) {
		count += len(s.Outcomes)
		failed += s.Count(record.Failed)
	}
	return count, failed
}

// storedSeries has an estimator's records among the study's trials. A search fits other cells
// than it lists, so for one of those every cell counts.
func (b *Bench) storedSeries(e plugin.Identity) (series []record.Series) {
	listed := map[data.Cell]bool{}
	for _, cell := range b.Cells {
		listed[cell] = true
	}
	for _, key := range b.Stored.Records.Keys() {
		sameDraws := key.Generator == synth.Version && key.Seed == b.Seed
		inStudy := listed[key.Cell] || b.request.Searching
		if key.Identity == e && sameDraws && inStudy {
			outcomes := record.Between(b.Stored.Records.Outcomes(key), 0, b.Trials)
			series = append(series, record.Series{Outcomes: outcomes})
		}
	}
	return series
}
