package search

import (
	"context"

	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// pilotTrials are fitted to learn a plugin's metrics. A search would fit as many at any point.
const pilotTrials = 10

// knownShare finds the metric that a search is for. It returns nil if that may be a plugin's.
func knownShare(b *bench.Bench, name setting.Value) (*metric.Metric, error) {
	known := b.KnownMetrics()
	if metric.Find(known, name.Text) == nil && b.Scorers.Plugins != nil {
		return nil, nil
	}
	return findShare(known, name)
}

// pluginShare fits a few trials in the middle of each line, since only scores show a plugin's metrics.
func pluginShare(ctx context.Context, b *bench.Bench, name setting.Value) (*metric.Metric, error) {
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
	return findShare(metrics, name)
}

func findShare(metrics []*metric.Metric, name setting.Value) (*metric.Metric, error) {
	m := metric.Find(metrics, name.Text)
	switch {
	case m == nil:
		known := append(metric.Names(metrics), metric.BFound)
		return nil, name.Errorf("%w", suggest.Unknown("metric", name.Text, known))
	case m.Summary != metric.Share:
		return nil, name.Errorf("use a metric that each trial passes or fails, such as recovery or b_found")
	case !m.HigherIsBetter:
		return nil, name.Errorf("a threshold needs a share that is better when higher, and this one counts faults")
	}
	return m, nil
}
