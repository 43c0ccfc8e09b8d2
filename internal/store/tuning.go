package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Tune marks the estimators of a run among which each cell chooses one.
type Tune struct {
	Label  string `json:"label"`
	Metric string `json:"metric"`
	Trials int    `json:"trials"`
}

// Tuning returns nil unless the run has a tuned estimator with this label.
func (run *Run) Tuning(label string) (t *record.Tuning) {
	for _, e := range run.Estimators {
		if e.Tune == nil || e.Tune.Label != label {
			continue
		}
		if t == nil {
			t = &record.Tuning{Label: label, Metric: e.Tune.Metric, Trials: e.Tune.Trials, Scorers: run.Scorers()}
		}
		t.Candidates = append(t.Candidates, e.Decoded())
	}
	return t
}

// Row is the estimator under the label that reports and claims know it by.
func (e RunEstimator) Row() plugin.Estimator {
	row := e.Decoded()
	if e.Tune != nil {
		row.Label = e.Tune.Label
	}
	return row
}

// tuned is a tuning as its latest run described it, with what all its runs asked for.
type tuned struct {
	*record.Tuning
	lastRun string
	// outdated means that a later run gave its label to something else, or that a candidate has changed.
	outdated bool
	sources  []record.Source
	// wanted has the number of trials from each source, which is 0 if a run stopped when it knew enough.
	wanted map[record.Source]int
}

func sameTuning(a, b *record.Tuning) bool {
	sameIdentity := func(x, y plugin.Estimator) bool { return x.Identity == y.Identity }
	return a.Metric == b.Metric && a.Trials == b.Trials && slices.EqualFunc(a.Candidates, b.Candidates, sameIdentity)
}

// tunings lists those of all the runs, each once.
func (r *Results) tunings() (all []*tuned) {
	lastUse := map[string]string{} // of each label
	for _, run := range r.Runs {
		for _, e := range run.Estimators {
			label := e.Row().Label
			seen := lastUse[label] == run.ID
			lastUse[label] = run.ID
			if e.Tune == nil || seen {
				continue
			}
			tuning := run.Tuning(label)
			i := slices.IndexFunc(all, func(t *tuned) bool { return sameTuning(t.Tuning, tuning) })
			if i < 0 {
				i = len(all)
				all = append(all, &tuned{wanted: map[record.Source]int{}})
			}
			all[i].Tuning = tuning
			all[i].lastRun = run.ID
			r.addSources(all[i], &run)
		}
	}
	changed := func(e plugin.Estimator) bool { return r.Outdated(r.versions[e.Identity]) }
	for _, t := range all {
		t.outdated = lastUse[t.Label] != t.lastRun || slices.ContainsFunc(t.Candidates, changed)
	}
	return all
}

// addSources takes in the cells in which a run used the tuning.
func (r *Results) addSources(t *tuned, run *Run) {
	cells, trials := run.Cells, run.Trials
	if run.Adaptive {
		cells, trials = r.cellsTuned(t.Tuning, run), 0
	}
	for _, cell := range cells {
		source := record.Source{Generator: run.Generator, Seed: run.Seed, Cell: cell}
		if _, ok := t.wanted[source]; !ok {
			t.sources = append(t.sources, source)
		}
		t.wanted[source] = cmp.Or(trials, t.wanted[source])
	}
}

// cellsTuned finds the cells that an adaptive run may have come to, by the first candidate's records.
func (r *Results) cellsTuned(t *record.Tuning, run *Run) (cells []data.Cell) {
	for _, key := range r.Records.Keys() {
		sameDraws := key.Generator == run.Generator && key.Seed == record.TuningSeed(run.Seed)
		if sameDraws && key.Identity == t.Candidates[0].Identity && (run.Vary != "" || run.listed[key.Cell]) {
			cells = append(cells, key.Cell)
		}
	}
	return cells
}

// candidatesOnly has the keys whose records are shown only through a tuning, since no run asked for them by
// themselves.
func (r *Results) candidatesOnly(tunings []*tuned) map[record.Key]bool {
	keys := map[record.Key]bool{}
	for _, t := range tunings {
		for _, source := range t.sources {
			for _, e := range t.Candidates {
				key := record.Key{Source: source, Identity: e.Identity}
				keys[key] = !r.versions[e.Identity].askedFor(source)
			}
		}
	}
	return keys
}

// askedFor reports whether a run had the version as an estimator of its own, and may have fitted it to the source.
func (v *Version) askedFor(source record.Source) bool {
	return slices.ContainsFunc(v.listedBy, func(run *Run) bool {
		return run.Seed == source.Seed && (run.Vary != "" || run.listed[source.Cell])
	})
}

// tunedSeries has one for each source of the tuning.
func (r *Results) tunedSeries(t *tuned, allVersions bool) (all []record.Series) {
	for _, source := range t.sources {
		s := t.Series(&r.Records, source)
		if t.outdated && allVersions {
			s.Label = fmt.Sprintf("%s@%s", t.Label, t.lastRun)
		}
		wanted := t.wanted[source]
		s.Missing = wanted - len(record.Between(s.Outcomes, 0, wanted))
		s.Searched = r.searched[s.Key()] > wanted
		all = append(all, s)
	}
	return all
}

// order is a series' place among those of its source. A tuned one keeps its place whichever candidate is chosen.
func (r *Results) order(s record.Series) int {
	if s.Choice != nil {
		return r.tunedOrder[s.Choice.Label]
	}
	return r.versions[s.Identity].order
}

// addRow notes that a run had the version as an estimator of its own, or as a candidate for a tuned one. Being a
// candidate gives it neither a label nor a place in reports.
func (r *Results) addRow(run *Run, e RunEstimator, v *Version) {
	switch {
	case e.Tune != nil:
		v.wasCandidate = true
		if _, ok := r.tunedOrder[e.Tune.Label]; !ok {
			r.tunedOrder[e.Tune.Label] = r.nextOrder()
		}
	case !slices.Contains(v.listedBy, run):
		if v.wasCandidate && v.listedBy == nil {
			v.order = r.nextOrder()
		}
		v.listedBy = append(v.listedBy, run)
		v.listedAs = e.Label
	}
	v.Label = cmp.Or(v.listedAs, v.Label)
}
