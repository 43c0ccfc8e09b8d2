package report

import (
	"fmt"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Replay sets a fit beside its stored record, if there is one.
func Replay(r summary.Replay) doc.Section {
	metrics := record.Metrics([]record.Series{r.Series()})
	s := doc.Section{
		Title:       fmt.Sprintf("%s on trial %d of %v (seed %d)", r.Label, r.Now.Trial, r.Cell, r.Seed),
		Header:      append([]string{"fit", "status"}, metric.Names(metrics)...),
		TextColumns: 2,
	}
	for _, scorer := range r.Scorers {
		if scored, _ := r.Now.Values.ScoredBy(scorer.ID); scored.Problem != "" {
			s.Note("the metric " + scorer.Label + " failed: " + scored.Problem)
		}
	}
	if r.Stored == nil {
		addOutcome(&s, "replay", metrics, r.Estimator, r.Now)
		return s
	}
	addOutcome(&s, "stored", metrics, r.Estimator, *r.Stored)
	addOutcome(&s, "replay", metrics, r.Estimator, r.Now)
	if r.Agrees() {
		s.Note("the replay agrees with the stored record")
	} else {
		s.Note("the replay differs from the stored record")
	}
	if r.Change != "" {
		s.Note("the plugin has changed since the record was stored (" + r.Change + ")")
	}
	return s
}

func addOutcome(s *doc.Section, name string, metrics []*metric.Metric, e plugin.Estimator, o record.Outcome) {
	row := []string{name, record.StatusNames[o.Status]}
	for _, m := range metrics {
		if m.GivenTo(e) {
			row = append(row, summary.Given)
		} else {
			row = append(row, MetricValue(m, o.Values.Get(m)))
		}
	}
	s.Rows = append(s.Rows, row)
	if o.Detail == nil {
		return
	}
	for _, text := range append([]string{o.Detail.Message}, o.Detail.Warnings...) {
		if text != "" {
			s.Note(name + ": " + text)
		}
	}
}
