package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// extrasWord may stand among the metrics, though an estimator's extras are reported without it.
const extrasWord = "extras"

// scorers are those that a study asks for, the built-in ones first.
type scorers struct {
	builtin []*metric.Scorer
	plugins []*host.Estimator
}

func (a App) resolveScorers(ctx context.Context, specs []catalog.Spec, settings study.Settings) (scorers, error) {
	builtin, others, err := builtinScorers(specs)
	if err != nil {
		return scorers{}, err
	}
	plugins, err := a.resolveKind(ctx, wire.KindMetric, others, settings)
	return scorers{builtin, plugins}, err
}

// builtinScorers also returns the specs of plugins. It passes over what every report has anyway.
func builtinScorers(specs []catalog.Spec) (builtin []*metric.Scorer, others []catalog.Spec, err error) {
	for _, spec := range specs {
		text := spec.String()
		switch {
		case text == extrasWord || metric.Find(metric.Table, text) != nil:
		case slices.ContainsFunc(builtin, func(s *metric.Scorer) bool { return s.ID == text }):
		case metric.IsOptional(text):
			s, err := metric.Parse(text)
			if err != nil {
				return nil, nil, fmt.Errorf("%s %.100s: %w", spec.Origin, text, err)
			}
			builtin = append(builtin, s)
		default:
			others = append(others, spec)
		}
	}
	return builtin, others, nil
}

// all reads the plugins' fingerprints, so call it once those are settled.
func (s scorers) all() (all []runner.Scorer) {
	for _, builtin := range s.builtin {
		all = append(all, runner.Scorer{Scorer: builtin})
	}
	for _, p := range s.plugins {
		scorer := &metric.Scorer{
			ID: store.ScorerID(p.Identity), Label: p.Label, Higher: p.Info.HigherIsBetter, Lower: p.Info.LowerIsBetter,
		}
		if !slices.ContainsFunc(all, func(own runner.Scorer) bool { return own.ID == scorer.ID }) {
			all = append(all, runner.Scorer{Scorer: scorer, Plugin: p})
		}
	}
	return all
}

// knownMetrics lists those whose names are known before any fit.
func (b *bench) knownMetrics() []*metric.Metric {
	return new(metric.Census).Metrics(b.scorers.builtin)
}

// mayNameMetrics reports whether a plugin could bring metrics that only a fit will show.
func (b *bench) mayNameMetrics() bool {
	isPlugin := func(e *host.Estimator) bool { return !e.Builtin() }
	return b.scorers.plugins != nil || slices.ContainsFunc(b.estimators, isPlugin)
}

// checkClaimedMetrics refuses a name that no fit could bring.
func (b *bench) checkClaimedMetrics() error {
	for _, c := range b.Claims {
		if c.Late() && !b.mayNameMetrics() {
			return c.Bind(b.knownMetrics())
		}
	}
	return nil
}

// figureMetrics takes the figures' own names on trust where a plugin could bring them.
func (b *bench) figureMetrics() []*metric.Metric {
	metrics := b.knownMetrics()
	for _, f := range b.spec.Figures {
		if f.Metric.IsSet() && b.mayNameMetrics() {
			metrics = append(metrics, metric.Unknown(f.Metric.Text))
		}
	}
	return metrics
}

// addReportMetrics gives stored series the metrics that a report asks for. It can compute only
// those that follow from a record's other values.
func addReportMetrics(series []record.Series, list setting.Value, figure study.Figure) error {
	specs, err := catalog.ParseList(list)
	if err != nil {
		return err
	}
	asked, others, err := builtinScorers(study.Spec{Metrics: specs, Figures: []study.Figure{figure}}.WantedMetrics())
	if err != nil {
		return err
	}
	stored := series[0].Scorers
	isStored := func(label string) bool {
		return slices.ContainsFunc(stored, func(s *metric.Scorer) bool { return s.Label == label })
	}
	const advice = "no run has scored %s, and a report scores nothing; " +
		"run the study again with --metrics %[1]s and the same --out"
	for _, spec := range others {
		if !isStored(spec.String()) {
			return fmt.Errorf(advice, spec.String())
		}
	}
	for _, s := range asked {
		if s.Stored() && !isStored(s.Label) {
			return fmt.Errorf(advice, s.Label)
		}
	}
	all := slices.Concat(stored, asked)
	for i := range series {
		series[i].Scorers = all
	}
	return nil
}
