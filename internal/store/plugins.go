package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// ScorerID marks a metric plugin's scores.
func ScorerID(m plugin.Identity) string {
	if m.Params == "{}" {
		return m.Tag()
	}
	return m.Tag() + " " + m.Params
}

// Scorers leaves out any built-in metric that only a newer compare has.
func (run *Run) Scorers() (scorers []*metric.Scorer) {
	for _, m := range run.Metrics {
		if strings.Contains(m.ID, "#") {
			scorers = append(scorers, &m)
		} else if builtin, err := metric.Parse(m.ID); err == nil {
			scorers = append(scorers, builtin)
		}
	}
	return scorers
}

// addPlugins takes in a run's generators and metrics, under the fingerprints that addUses chose.
func (r *Results) addPlugins(run *Run) error {
	run.tags = map[string]string{}
	for i, p := range run.Plugins {
		written := p.Decoded().Identity
		v, err := r.addPlugin(run, &run.Plugins[i])
		if err != nil {
			return err
		}
		r.noteWriter(v, run)
		before, now := written.Tag(), v.Tag()
		if strings.HasPrefix(v.Name, plugin.KindName(wire.KindMetric, "")) {
			before, now = ScorerID(written), ScorerID(v.Identity)
			r.scorers[now] = v
		} else {
			r.generators[now] = v
		}
		run.tags[before] = now
	}
	for i, m := range run.Metrics {
		run.Metrics[i].ID = run.retagged(m.ID)
	}
	return nil
}

func (run *Run) retagged(tag string) string { return cmp.Or(run.tags[tag], tag) }

// Generator returns the version that drew a cell, or nil if no run describes one.
func (r *Results) Generator(cell data.Cell) *Version { return r.generators[cell.Generator()] }

// HasOutdatedGenerator reports whether the cell's generator has since been run with other code.
func (r *Results) HasOutdatedGenerator(cell data.Cell) bool {
	v := r.Generator(cell)
	return v != nil && r.Outdated(v)
}

// IsOutdatedScorer reports whether a metric plugin has since been run with other code.
func (r *Results) IsOutdatedScorer(s *metric.Scorer) bool {
	v := r.scorers[s.ID]
	return v != nil && r.Outdated(v)
}

// scorersAskedFor lists those of all the runs, each under its latest label.
func (r *Results) scorersAskedFor() (scorers []*metric.Scorer) {
	for i := range r.Runs {
		for _, s := range r.Runs[i].Scorers() {
			if k := slices.IndexFunc(scorers, func(own *metric.Scorer) bool { return own.ID == s.ID }); k >= 0 {
				scorers[k] = s
			} else {
				scorers = append(scorers, s)
			}
		}
	}
	return scorers
}

// shownScorers has those of earlier versions only if allVersions is set, and then marks their labels.
func (r *Results) shownScorers(allVersions bool) []*metric.Scorer {
	scorers := r.scorersAskedFor()
	if !allVersions {
		return slices.DeleteFunc(scorers, r.IsOutdatedScorer)
	}
	for _, s := range scorers {
		if r.IsOutdatedScorer(s) {
			s.Label += "@" + r.scorers[s.ID].Fingerprint
		}
	}
	return scorers
}

// OutdatedScorers lists the labels of the metric plugins that have scores from an earlier version.
func (r *Results) OutdatedScorers() (labels []string) {
	for _, s := range r.scorersAskedFor() {
		if r.IsOutdatedScorer(s) {
			labels = appendNew(labels, s.Label)
		}
	}
	return labels
}
