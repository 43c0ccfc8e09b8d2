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
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// openResults reads what is stored, decides which of it is the estimators' own, and makes the runner.
func (b *Bench) openResults(ctx context.Context) (err error) {
	var dirs []string
	if _, err := os.Stat(b.Out); !errors.Is(err, fs.ErrNotExist) {
		dirs = append(dirs, b.Out)
	}
	b.Stored, err = store.Read(b.Files, dirs...)
	if err != nil {
		return err
	}
	b.Ledger, err = lineage.Settle(ctx, lineage.Config{
		Stored: b.Stored, Generators: b.generators.All, Estimators: b.fitted(), Metrics: b.Scorers.Plugins,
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
	if err != nil {
		return err
	}
	b.Runner = runner.New(runner.Config{
		Source: b.generators.Source(b.Study), Scorers: b.Scorers.All(), Archive: b, Tuned: b.tuned(),
		Workers: b.Workers, Host: b.Ledger.Following(b.Host),
		Known: &b.Stored.Records, RetryFailed: b.request.RetryFailed, Save: b.save, Observer: b.Display,
	})
	return nil
}

// named returns the plugins that a list names. A tuned estimator's name means all its candidates.
func (b *Bench) named(list setting.Value, plugins []*host.Estimator) (named []*host.Estimator) {
	for _, p := range plugins {
		isNamed := slices.ContainsFunc(list.Items(), func(name setting.Value) bool {
			return b.Catalog.Selects(name.Text, p.Estimator) || name.Text == p.Spec || name.Text == p.Info.Name
		})
		if isNamed {
			named = append(named, b.candidates(p)...)
		}
	}
	return named
}

// checkRerun refuses a name that none of the benches has.
func checkRerun(names setting.Value, benches []*Bench) error {
	var estimators []*host.Estimator
	for _, b := range benches {
		estimators = append(estimators, b.Estimators...)
	}
	for _, name := range names.Items() {
		if len(benches[0].named(name, estimators)) == 0 {
			unknown := suggest.Unknown("label", name.Text, app.Labels(estimators))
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

// announceUnchecked names what the seed does not decide.
func (b *Bench) announceUnchecked() {
	for _, p := range b.unrepeatable() {
		b.Sayf("%s is taken to be unrepeatable: another run may give other numbers, "+
			"and stored results are used unless its files have changed", p.Label)
	}
	for _, e := range b.fitted() {
		if names := b.Ledger.UnsteadyExtras(e); names != nil {
			b.Sayf("%s: the seed does not decide these extras, which differ between two fits of a trial: %s",
				e.Label, strings.Join(names, ", "))
		}
	}
}

// AnnounceStored names the plugins that have changed since they last ran here, and the failures that will be
// reused. It says how the stored records will get the metrics that they lack.
func (b *Bench) AnnounceStored() {
	var kept, unkept int
	scorers := b.Scorers.All()
	for _, e := range b.fitted() {
		for _, old := range b.Ledger.Replaced(e) {
			if count := b.tally(old.Identity, nil).records; count > 0 {
				records := doc.Count(count, "record")
				b.Sayf("%s %s: its %s from before will be kept but not used", e.Label, old.Why, records)
			}
		}
		if changes := b.Ledger.ChangedPackages(e); changes != "" {
			b.Sayf("%s: an installed package has changed (%s); no answer was seen to change, so its stored "+
				"records are still used, and --rerun %[1]s fits it afresh", e.Label, changes)
		}
		own := b.tally(e.Identity, scorers)
		if own.failed > 0 && !b.request.RetryFailed {
			b.Sayf("%s has %s; --retry-failed runs them again", e.Label, doc.Count(own.failed, "stored failure"))
		}
		kept += own.kept
		unkept += own.unkept
	}
	b.announceChangedPlugins()
	if kept > 0 {
		b.Statusf("scoring %s from kept estimates", doc.Count(kept, "stored record"))
	}
	if unkept > 0 {
		b.Sayf("for a new metric, trials are being fitted again (%s); --keep-estimates would avoid that next time",
			doc.Count(unkept, "stored record"))
	}
}

// announceChangedPlugins speaks once of a generator or a metric, whatever its parameters.
func (b *Bench) announceChangedPlugins() {
	lost := map[string]string{wire.KindGenerator: "records", wire.KindMetric: "scores"}
	codeOf := func(p *host.Estimator) store.CodeID { return store.CodeOf(p.Identity) }
	for _, alike := range group.By(b.OtherPlugins(), codeOf) {
		p := alike[0]
		kind := p.Plugin.Kind
		if replaced := b.Ledger.Replaced(p); replaced != nil {
			b.Sayf("the %s %s %s: its %s from before will be kept but not used",
				kind, p.Label, replaced[0].Why, lost[kind])
		}
		if changes := b.Ledger.ChangedPackages(p); changes != "" {
			b.Sayf("the %s %s: an installed package has changed (%s); its stored %s are still used",
				kind, p.Label, changes, lost[kind])
		}
	}
}

// counts are of stored records. Those that lack a metric are kept or unkept, as their estimates are.
type counts struct{ records, failed, kept, unkept int }

// tally counts an estimator's records among the study's trials. A search fits other cells
// than it lists, so for one of those every cell counts.
func (b *Bench) tally(e plugin.Identity, scorers []runner.Scorer) (c counts) {
	listed := map[data.Cell]bool{}
	for _, cell := range b.Cells {
		listed[cell] = true
	}
	for _, key := range b.Stored.Records.Keys() {
		sameDraws := key.Generator == synth.Version && (key.Seed == b.Seed || key.Seed == record.TuningSeed(b.Seed))
		inStudy := listed[key.Cell] || b.request.Searching
		if key.Identity != e || !sameDraws || !inStudy {
			continue
		}
		s := record.Series{Outcomes: b.Stored.Records.Outcomes(key)}
		if !key.ForTuning() {
			s.Outcomes = record.Between(s.Outcomes, 0, b.Trials)
		}
		c.records += len(s.Outcomes)
		c.failed += s.Count(record.Failed)
		for _, o := range s.Outcomes {
			switch {
			case runner.Unscored(o, scorers, b.request.RetryFailed) == nil:
			case o.Kept != nil:
				c.kept++
			default:
				c.unkept++
			}
		}
	}
	return c
}
