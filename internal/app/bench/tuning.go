package bench

import (
	"context"
	"slices"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// tuning is a study's entry whose parameters are chosen in each cell.
type tuning struct {
	*catalog.Tune
	candidates []*host.Estimator
}

// resolveEstimators gives the bench an estimator for each row. That of a tuned entry is its first candidate
// under the entry's label, and stands for whichever is chosen.
func (b *Bench) resolveEstimators(ctx context.Context, specs []catalog.Spec) (err error) {
	var rows []catalog.Spec
	b.tunings = map[string]*tuning{}
	for i, spec := range specs {
		if spec.Tune != nil && i > 0 && specs[i-1].Tune == spec.Tune {
			continue
		}
		if spec.Tune != nil {
			if err := b.addTuning(ctx, spec.Tune, specs); err != nil {
				return err
			}
			spec.Label = spec.Tune.Label
		}
		rows = append(rows, spec)
	}
	b.Estimators, err = b.Resolve(ctx, rows, b.Spec.Settings)
	return err
}

func (b *Bench) addTuning(ctx context.Context, tune *catalog.Tune, specs []catalog.Spec) error {
	var own []catalog.Spec
	for _, spec := range specs {
		switch {
		case spec.Tune == tune:
			own = append(own, spec)
		case spec.RowLabel() == tune.Label:
			return tune.Metric.Errorf("another estimator has the label %q too; give each its own", tune.Label)
		}
	}
	resolved, err := b.Resolve(ctx, own, b.Spec.Settings)
	if err != nil {
		return err
	}
	t := &tuning{Tune: tune}
	for _, alike := range group.By(resolved, func(e *host.Estimator) string { return e.Name + e.Params }) {
		t.candidates = append(t.candidates, alike[0])
	}
	names := group.Keys(t.candidates, func(e *host.Estimator) string { return e.Name })
	switch {
	case len(names) > 1:
		return tune.Metric.Errorf("%s is several estimators; name one, such as %s", own[0].Plugin, names[0])
	case len(t.candidates) < 2:
		return tune.Metric.Errorf("there is nothing to choose from; list some values, as in params: {c: [0.5, 1, 2]}")
	}
	b.tunings[tune.Label] = t
	return nil
}

// checkTunings refuses a metric that could not choose. A plugin's is checked once there are scores.
func (b *Bench) checkTunings() error {
	for _, e := range b.Estimators {
		t := b.tunings[e.Label]
		if t == nil {
			continue
		}
		known := metric.Census(b.Scorers.Builtin)
		m := metric.Find(known, t.Metric.Text)
		isGiven := func(e *host.Estimator) bool { return m.GivenTo(e.Estimator) }
		switch {
		case m == nil && b.Scorers.Plugins != nil:
		case m == nil:
			return t.Metric.Errorf("%w", suggest.Unknown("metric", t.Metric.Text, metric.Names(known)))
		case m.Timed:
			return t.Metric.Errorf("times differ from run to run, and so would the choice; tune by accuracy")
		case m.Unranked:
			return t.Metric.Errorf("neither a higher nor a lower value is better; tune by another metric")
		case slices.ContainsFunc(t.candidates, isGiven):
			return t.Metric.Errorf("%s is given that answer, so there is nothing to tune", e.Label)
		}
	}
	return nil
}

// fitted lists the estimators that make records: a tuned one's candidates take its place.
func (b *Bench) fitted() (all []*host.Estimator) {
	for _, e := range b.Estimators {
		all = append(all, b.candidates(e)...)
	}
	return all
}

// candidates returns the estimator itself, unless it is tuned.
func (b *Bench) candidates(e *host.Estimator) []*host.Estimator {
	if t := b.tunings[e.Label]; t != nil && e.Plugin.Kind == wire.KindEstimator {
		return t.candidates
	}
	return []*host.Estimator{e}
}

// tuned describes the tunings to a runner. It reads the fingerprints, so call it once they are settled.
func (b *Bench) tuned() map[*host.Estimator]*runner.Tuned {
	all := map[*host.Estimator]*runner.Tuned{}
	for label, t := range b.tunings {
		own := record.Tuning{Label: label, Metric: t.Metric.Text, Trials: t.Trials}
		for _, e := range t.candidates {
			own.Candidates = append(own.Candidates, e.Estimator)
		}
		for _, s := range b.Scorers.All() {
			own.Scorers = append(own.Scorers, s.Scorer)
		}
		all[b.labelled(label)] = &runner.Tuned{Tuning: own, Plugins: t.candidates}
	}
	return all
}

// runEstimators lists the fitted estimators as a run stores them.
func (b *Bench) runEstimators() (all []store.RunEstimator) {
	for _, e := range b.Estimators {
		for _, stored := range b.runPlugins(b.candidates(e)) {
			if t := b.tunings[e.Label]; t != nil {
				stored.Tune = &store.Tune{Label: t.Label, Metric: t.Metric.Text, Trials: t.Trials}
			}
			all = append(all, stored)
		}
	}
	return all
}
