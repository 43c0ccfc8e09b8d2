package bench

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// KnownMetrics lists those whose names are known before any fit.
func (b *Bench) KnownMetrics() []*metric.Metric {
	return metric.Census(b.Scorers.Builtin)
}

// MayNameMetrics reports whether a plugin could bring metrics that only a fit will show.
func (b *Bench) MayNameMetrics() bool {
	isPlugin := func(e *host.Estimator) bool { return !e.Builtin() }
	return b.Scorers.Plugins != nil || slices.ContainsFunc(b.Estimators, isPlugin)
}

// checkClaimedMetrics refuses a name that no fit could bring.
func (b *Bench) checkClaimedMetrics() error {
	for _, c := range b.Claims {
		if c.Late() && !b.MayNameMetrics() {
			return c.Bind(b.KnownMetrics())
		}
	}
	return nil
}

// FigureMetrics takes the figures' own names on trust where a plugin could bring them.
func (b *Bench) FigureMetrics() []*metric.Metric {
	metrics := b.KnownMetrics()
	for _, f := range b.Spec.Figures {
		if f.Metric.IsSet() && b.MayNameMetrics() {
			metrics = append(metrics, metric.Unknown(f.Metric.Text))
		}
	}
	return metrics
}
