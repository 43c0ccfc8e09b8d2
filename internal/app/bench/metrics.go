package bench

import (
	"context"
	"slices"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// KnownMetrics lists those whose names are known before any fit. It takes further names on trust where a plugin
// could bring them.
func (b *Bench) KnownMetrics(further ...setting.Value) []*metric.Metric {
	metrics := metric.Census(b.Scorers.Builtin)
	for _, name := range further {
		if name.IsSet() && b.mayNameMetrics() {
			metrics = append(metrics, metric.Unknown(name.Text))
		}
	}
	return metrics
}

// mayNameMetrics reports whether a plugin could bring metrics that only a fit will show.
func (b *Bench) mayNameMetrics() bool {
	isPlugin := func(e *host.Estimator) bool { return !e.Builtin() }
	return b.Scorers.Plugins != nil || slices.ContainsFunc(b.Estimators, isPlugin)
}

// checkClaimedMetrics refuses a name that no fit could bring.
func (b *Bench) checkClaimedMetrics() error {
	for _, c := range b.Claims {
		if c.Late() && !b.mayNameMetrics() {
			return c.Bind(b.KnownMetrics())
		}
	}
	return nil
}

// KnownShare finds the metric that a search or a leaderboard goes by. It returns nil if that may be a plugin's.
func (b *Bench) KnownShare(name setting.Value) (*metric.Metric, error) {
	known := b.KnownMetrics()
	if metric.Find(known, name.Text) == nil && b.Scorers.Plugins != nil {
		return nil, nil
	}
	return FindShare(known, name)
}

// pilotTrials are fitted to learn a plugin's metrics. A search would fit as many at any point.
const pilotTrials = 10

// PluginShare fits a few trials in the middle of each line, since only scores show a plugin's metrics.
func (b *Bench) PluginShare(ctx context.Context, name setting.Value) (*metric.Metric, error) {
	var requests []runner.Request
	for _, line := range b.Lines {
		if len(line.Values) == 0 {
			continue
		}
		cell := line.At(line.Values[len(line.Values)/2])
		trials := min(b.Trials, pilotTrials)
		requests = append(requests, runner.Request{Cell: cell, Estimators: b.Estimators, Trials: trials})
	}
	series, err := b.Runner.Run(ctx, requests)
	if err != nil {
		return nil, err
	}
	metrics := record.Metrics(series)
	if problem := record.ScoringProblem(series...); problem != "" && metric.Find(metrics, name.Text) == nil {
		return nil, name.Errorf("no plugin gave this metric; %s", problem)
	}
	return FindShare(metrics, name)
}

// FindShare refuses a metric that is not a share of successes.
func FindShare(metrics []*metric.Metric, name setting.Value) (*metric.Metric, error) {
	m := metric.Find(metrics, name.Text)
	switch {
	case m == nil:
		known := append(metric.Names(metrics), metric.BFound)
		return nil, name.Errorf("%w", suggest.Unknown("metric", name.Text, known))
	case m.Summary != metric.Share:
		return nil, name.Errorf("use a metric that each trial passes or fails, such as recovery or b_found")
	case !m.HigherIsBetter:
		return nil, name.Errorf("use a share that is better when higher; this one counts faults")
	}
	return m, nil
}
