package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/kballard/go-shellquote"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// replayCommand is what a report prints beside a failure, and findTrial reads back.
func replayCommand(dirs []string, label string, source record.Source, trial int, more ...string) string {
	words := slices.Concat([]string{"compare", "replay"}, dirs, []string{"--estimator", label})
	for _, s := range drawnSettings(source.Cell) {
		words = append(words, "--"+flagName(s.Axis), s.Value)
	}
	return shellquote.Join(slices.Concat(words, []string{"--seed", fmt.Sprint(source.Seed), "--trial", strconv.Itoa(trial)}, more)...)
}

// drawnSettings leaves out what a data file settles.
func drawnSettings(cell synth.Cell) []synth.Setting {
	return slices.DeleteFunc(cell.Settings(), func(s synth.Setting) bool {
		return cell.File != "" && slices.Contains([]string{"n", "p", "m", "snr"}, s.Axis)
	})
}

func (b *bench) replayCommand(s record.Series, trial int) string {
	more := givenFlags(b.spec, replayedOptions)
	if b.out != "" {
		return replayCommand([]string{b.out}, s.Label, s.Source, trial, more...)
	}
	if reading := b.Readings[s.Cell.File]; reading != nil {
		s.Cell.File = reading["file"].Text
		more = append(more, givenFlags(study.Spec{Options: reading}, study.ReadingKeys)...)
	}
	return replayCommand(nil, b.labelled(s.Label).Spec, s.Source, trial, more...)
}

// replayedOptions are the settings that can change how a fit ends.
var replayedOptions = []string{"timeout", "threads", "python", "rscript"}

func findTrial(dirs []string, f filter, label string, number int) (t trial, err error) {
	t.spec = f.Spec
	estimator := catalog.Parse(label)
	if len(dirs) > 0 {
		estimator, err = t.loadStored(dirs, f, label, number)
		if err != nil {
			return t, err
		}
	}
	estimator.Origin = "--estimator"
	t.spec.Estimators = []catalog.Spec{estimator}
	t.Study, err = t.spec.Resolve()
	if err == nil && len(t.Cells) > 1 {
		err = ambiguous(len(t.Cells), t.Cells[0], t.Cells[1])
	} else if err == nil && t.storedFile != "" && t.storedFile != t.Cells[0].File && t.Files.Renamed()[t.storedFile] == "" {
		err = fmt.Errorf("the data have changed since the records were stored (%s, was %s)", t.Cells[0].File, t.storedFile)
	}
	return t, err
}

func ambiguous(count int, first, second any) error {
	return fmt.Errorf("%d cells match, such as (%v) and (%v); add flags to single one out", count, first, second)
}

// loadStored fills in the spec from the stored record, and returns its estimator.
func (t *trial) loadStored(dirs []string, f filter, label string, number int) (catalog.Spec, error) {
	results, err := readResults(dirs)
	if err != nil {
		return catalog.Spec{}, err
	}
	s, err := findSeries(results, f, label)
	if err != nil {
		return catalog.Spec{}, err
	}
	if s.Generator != synth.Version {
		return catalog.Spec{}, fmt.Errorf("these records are from generator %d, and this compare has generator %d", s.Generator, synth.Version)
	}
	stored := func(name, text string) study.Value { return study.Value{Text: text, Origin: "the stored " + name} }
	grid := study.Grid{}
	for _, setting := range drawnSettings(s.Cell) {
		grid[setting.Axis] = []study.Value{stored(setting.Axis, setting.Value)}
	}
	options := map[string]study.Value{}
	for _, run := range results.Runs { // the latest that has the estimator wins
		for key, text := range run.Files[s.Cell.File] {
			grid[key] = []study.Value{stored(key, text)}
			t.storedFile = s.Cell.File
		}
		if slices.ContainsFunc(run.Estimators, func(e store.RunEstimator) bool { return e.Name == s.Name && e.Fingerprint == s.Fingerprint }) {
			options["timeout"] = stored("timeout", run.Timeout)
			options["threads"] = stored("threads", strconv.Itoa(run.Threads))
		}
	}
	maps.Copy(options, f.Options)
	options["seed"] = stored("seed", fmt.Sprint(s.Seed))
	t.spec = study.Spec{Grids: []study.Grid{grid}, Options: options}
	if label == "" {
		return catalog.Spec{}, nil
	}
	outcomes := record.Between(s.Outcomes, number, number+1)
	if len(outcomes) == 0 {
		return catalog.Spec{}, fmt.Errorf("--trial %d: %s has no record of that trial in (%v); it has %d, numbered from 0", number, label, s.Cell, len(s.Outcomes))
	}
	t.stored = &outcomes[0]
	t.identity = s.Identity
	t.used = results.Code(s.Identity).Used
	return storedEstimator(results, s, f.Options["plugin"].Text)
}

// findSeries returns the one series that the flags select. Without a label, any
// series of the one cell will do.
func findSeries(results *store.Results, f filter, label string) (record.Series, error) {
	all, _ := results.Series(true)
	if label != "" {
		f.names = []string{label}
		if slices.Contains(labelsOf(all), label) {
			all = slices.DeleteFunc(all, func(s record.Series) bool { return s.Label != label })
		}
	}
	matches, err := f.require(all)
	if err != nil {
		return record.Series{}, err
	}
	if labels := labelsOf(matches); label != "" && len(labels) > 1 {
		return record.Series{}, fmt.Errorf("--estimator %s could be %s or %s; give the whole label", label, labels[0], labels[1])
	}
	matches = slices.CompactFunc(matches, func(a, b record.Series) bool { return a.Source == b.Source })
	// Flags that spell out a whole cell mean that one, not its variants too.
	exact := slices.DeleteFunc(slices.Clone(matches), func(s record.Series) bool {
		return slices.ContainsFunc(drawnSettings(s.Cell), func(setting synth.Setting) bool { return f.Grids[0][setting.Axis] == nil })
	})
	if len(exact) > 0 {
		matches = exact
	}
	if name := func(s record.Series) string { return fmt.Sprintf("%v, seed %d", s.Cell, s.Seed) }; len(matches) > 1 {
		return record.Series{}, ambiguous(len(matches), name(matches[0]), name(matches[1]))
	}
	return matches[0], nil
}

func storedEstimator(results *store.Results, s record.Series, moved string) (spec catalog.Spec, err error) {
	spec = catalog.Spec{Plugin: s.Name, Label: s.Label}
	if !s.Builtin() {
		versions := results.Versions()
		file := cmp.Or(moved, versions[slices.IndexFunc(versions, func(v *store.Version) bool { return v.Identity == s.Identity })].File)
		if file == "" {
			return spec, fmt.Errorf("the results do not say where %s is; give --plugin PATH", s.Label)
		}
		spec.Plugin, err = filepath.Abs(file)
		if err != nil {
			return spec, err
		}
		spec.Plugin += "#" + s.Name
	}
	var values map[string]string
	err = json.Unmarshal([]byte(s.Params), &values)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		spec.Params = append(spec.Params, catalog.Param{Name: name, Value: values[name]})
	}
	return spec, err
}
