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
	tunings := r.tunings()
	candidatesOnly := r.candidatesOnly(tunings)
	add := func(key record.Key, trials int) {
		if _, ok := sourceOrder[key.Source]; !ok {
			sourceOrder[key.Source] = len(sourceOrder)
		}
		if _, ok := wanted[key]; !ok && !key.ForTuning() && !candidatesOnly[key] {
			keys = append(keys, key)
		}
		wanted[key] = cmp.Or(trials, wanted[key])
	}
	for _, run := range r.Runs {
		for _, e := range run.Estimators {
			identity := e.Decoded().Identity
			for _, cell := range run.Cells {
				source := record.Source{Generator: run.Generator, Seed: run.Seed, Cell: cell}
				key := record.Key{Source: source, Identity: identity}
				if !run.Adaptive && e.Tune == nil {
					add(key, run.Trials)
				} else if !run.Adaptive || r.Records.Outcomes(key) != nil {
					add(key, 0)
				}
			}
		}
	}
	for _, key := range r.Records.Keys() {
		add(key, 0)
	}

	estimators := r.labelled(allVersions, tunings)
	scorers := r.shownScorers(allVersions)
	place := func(s record.Series, isShown bool) {
		s.Scorers = scorers
		if isShown && (allVersions || !r.HasOutdatedGenerator(s.Cell)) {
			shown = append(shown, s)
		} else if len(s.Outcomes) > 0 {
			outdated = append(outdated, s)
		}
	}
	for _, key := range keys {
		e, isShown := estimators[key.Identity]
		e = cmp.Or(e, r.versions[key.Identity].Estimator)
		s := record.Series{Source: key.Source, Estimator: e.In(key.Cell), Outcomes: r.Records.Outcomes(key)}
		s.Missing = wanted[key] - len(record.Between(s.Outcomes, 0, wanted[key]))
		s.Searched = r.searched[key] > wanted[key]
		place(s, isShown)
	}
	for _, t := range tunings {
		for _, s := range r.tunedSeries(t, allVersions) {
			place(s, allVersions || !t.outdated)
		}
	}
	inOrder := func(a, b record.Series) int {
		return cmp.Or(cmp.Compare(a.Seed, b.Seed), sourceOrder[a.Source]-sourceOrder[b.Source], r.order(a)-r.order(b))
	}
	slices.SortStableFunc(shown, inOrder)
	slices.SortStableFunc(outdated, inOrder)
	return shown, outdated
}

// labelled has the versions that are shown, each with a label of its own. The latest keeps the plain one.
func (r *Results) labelled(allVersions bool, tunings []*tuned) map[plugin.Identity]plugin.Estimator {
	estimators := map[plugin.Identity]plugin.Estimator{}
	taken := map[string]bool{}
	for _, t := range tunings {
		taken[t.Label] = taken[t.Label] || !t.outdated
	}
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
