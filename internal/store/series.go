package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Series returns what the folders hold, and what their runs asked for and did not
// finish. It leaves out a plugin's earlier fingerprints unless allVersions is set,
// and returns those apart.
func (r *Results) Series(allVersions bool) (shown, outdated []record.Series) {
	wanted := map[record.Key]int{}
	var keys []record.Key
	sourceOrder := map[record.Source]int{}
	add := func(key record.Key, trials int) {
		if _, ok := wanted[key]; !ok {
			keys = append(keys, key)
		}
		if _, ok := sourceOrder[key.Source]; !ok {
			sourceOrder[key.Source] = len(sourceOrder)
		}
		wanted[key] = cmp.Or(trials, wanted[key])
	}
	for _, run := range r.Runs {
		for _, e := range run.Estimators {
			identity := e.Decoded().Identity
			for _, cell := range run.Cells {
				source := record.Source{Generator: run.Generator, Seed: run.Seed, Cell: cell}
				key := record.Key{Source: source, Identity: identity}
				if !run.Adaptive {
					add(key, run.Trials)
				} else if r.Records.Outcomes(key) != nil {
					add(key, 0)
				}
			}
		}
	}
	for _, key := range r.Records.Keys() {
		add(key, 0)
	}
	slices.SortFunc(keys, func(a, b record.Key) int {
		bySeed := cmp.Compare(a.Seed, b.Seed)
		bySource := sourceOrder[a.Source] - sourceOrder[b.Source]
		byVersion := r.versions[a.Identity].order - r.versions[b.Identity].order
		return cmp.Or(bySeed, bySource, byVersion)
	})

	estimators := r.labelled(allVersions)
	scorers := r.shownScorers(allVersions)
	for _, key := range keys {
		e, isShown := estimators[key.Identity]
		e = cmp.Or(e, r.versions[key.Identity].Estimator)
		s := record.Series{Source: key.Source, Estimator: e.In(key.Cell), Outcomes: r.Records.Outcomes(key)}
		s.Missing = wanted[key] - len(record.Between(s.Outcomes, 0, wanted[key]))
		s.Scorers = scorers
		s.Searched = r.searched[key] > wanted[key]
		if isShown && (allVersions || !r.HasOutdatedGenerator(key.Cell)) {
			shown = append(shown, s)
		} else if len(s.Outcomes) > 0 {
			outdated = append(outdated, s)
		}
	}
	return shown, outdated
}

// labelled has the versions that are shown, each with a label of its own. The latest keeps the plain one.
func (r *Results) labelled(allVersions bool) map[plugin.Identity]plugin.Estimator {
	estimators := map[plugin.Identity]plugin.Estimator{}
	taken := map[string]bool{}
	versions := r.Versions()
	if !allVersions {
		versions = slices.DeleteFunc(versions, r.Outdated)
	}
	slices.SortStableFunc(versions, func(a, b *Version) int { return cmp.Compare(b.lastRun, a.lastRun) })
	for _, v := range versions {
		e := v.Estimator
		if r.Outdated(v) {
			e.Label += "@" + e.Fingerprint
		}
		if taken[e.Label] {
			e.Label = fmt.Sprintf("%s (%s %s %s)", e.Label, e.Name, e.Params, e.Fingerprint)
		}
		taken[e.Label] = true
		estimators[v.Identity] = e
	}
	return estimators
}
