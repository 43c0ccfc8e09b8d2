package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// extrasWord may stand among the metrics, though an estimator's extras are reported without it.
const extrasWord = "extras"

// Scorers are those that a study asks for.
type Scorers struct {
	Builtin []*metric.Scorer
	Plugins []*host.Estimator
}

// ResolveScorers starts the metric plugins to learn what they are.
func (a App) ResolveScorers(ctx context.Context, specs []catalog.Spec, settings study.Settings) (Scorers, error) {
	builtin, others, err := BuiltinScorers(specs)
	if err != nil {
		return Scorers{}, err
	}
	plugins, err := a.ResolveKind(ctx, wire.KindMetric, others, settings)
	return Scorers{builtin, plugins}, err
}

// BuiltinScorers also returns the specs of plugins. It passes over what every report has anyway.
func BuiltinScorers(specs []catalog.Spec) (builtin []*metric.Scorer, others []catalog.Spec, err error) {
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

// All has the built-in ones first. It reads the plugins' fingerprints, so call it once they are settled.
func (s Scorers) All() (all []runner.Scorer) {
	for _, builtin := range s.Builtin {
		all = append(all, runner.Scorer{Scorer: builtin})
	}
	for _, p := range s.Plugins {
		scorer := &metric.Scorer{
			ID: store.ScorerID(p.Identity), Label: p.Label, Higher: p.Info.HigherIsBetter, Lower: p.Info.LowerIsBetter,
		}
		if !slices.ContainsFunc(all, func(own runner.Scorer) bool { return own.ID == scorer.ID }) {
			all = append(all, runner.Scorer{Scorer: scorer, Plugin: p})
		}
	}
	return all
}

// MetricsHelp is for the commands that fit trials.
const MetricsHelp = "add b_found, coverage, brier, or plugins by their paths"

// MetricsOption names the metrics to add.
func MetricsOption(specs *[]catalog.Spec, help string) setting.Option {
	return setting.Parsed(specs, catalog.ParseList, "metrics", "", help).As(setting.Several)
}
