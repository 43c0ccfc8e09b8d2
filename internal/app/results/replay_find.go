package results

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/system"
)

// useStoredGenerator puts the generator's path in place of its tag. A path that the user gives comes first.
func (t *Trial) useStoredGenerator(given []setting.Value) error {
	cell := t.series.Cell
	if cell.Generator() == "" {
		return nil
	}
	version := t.results.Generator(cell)
	if version == nil {
		return fmt.Errorf("the results do not say where the generator %s is; replay without them", cell.Generator())
	}
	value := &t.spec.Grids[0][data.GeneratorAxis][0]
	spec := catalog.Parse(value.Text)
	_, name, _ := strings.Cut(version.Name, ":")
	spec.Plugin = version.File + "#" + name
	if len(given) == 1 && system.IsPath(catalog.Parse(given[0].Text).Plugin) {
		spec.Plugin = catalog.Parse(given[0].Text).Plugin
	}
	value.Text = spec.String()
	entry := spec
	var err error
	entry.Plugin, err = filepath.Abs(spec.Plugin)
	script := strings.TrimSuffix(entry.Plugin, "#"+name)
	t.spec.GeneratorEntries = map[string]catalog.Spec{spec.Plugin: withInterpreter(entry, script, version)}
	return err
}

func ambiguous(count int, first, second any) error {
	return fmt.Errorf("%d cells match, such as (%v) and (%v); add flags to single one out", count, first, second)
}

// loadStored fills in the trial from the stored record.
func (t *Trial) loadStored(a app.App, r ReplayRequest) (err error) {
	t.results, err = app.ReadResults(nil, r.Folders...)
	if err != nil {
		return err
	}
	s, err := findSeries(a, t.results, r)
	switch {
	case err != nil:
		return err
	case s.Generator != synth.Version:
		return fmt.Errorf("these records are from generator %d, and this compare has generator %d",
			s.Generator, synth.Version)
	case s.Cell.Unknown() != nil:
		return fmt.Errorf("this compare cannot draw data with %s; upgrade to replay it", s.Cell.Unknown()[0])
	}
	t.series = s
	t.spec = storedSpec(t.results, s, r.Settings)
	if err := t.useStoredGenerator(r.Data[data.GeneratorAxis]); err != nil || r.Estimator == "" {
		return err
	}
	outcomes := record.Between(s.Outcomes, r.Trial.Is, r.Trial.Is+1)
	if len(outcomes) == 0 {
		return fmt.Errorf("--trial %d: %s has no record of that trial in (%v); it has %d, numbered from 0",
			r.Trial.Is, r.Estimator, s.Cell, len(s.Outcomes))
	}
	t.outcome = &outcomes[0]
	estimator, err := storedEstimator(t.results, s, r.Plugin)
	t.spec.Estimators = []catalog.Spec{estimator}
	return err
}

// storedSpec describes the series' cell. The latest run that has the estimator
// gives the settings that the user does not.
func storedSpec(stored *store.Results, s record.Series, given study.Settings) study.Spec {
	written := func(name, text string) setting.Value { return setting.Value{Text: text, Origin: "the stored " + name} }
	grid := study.Grid{}
	for _, own := range drawnSettings(s.Cell) {
		grid[own.Axis] = []setting.Value{written(own.Axis, own.Value)}
	}
	var settings study.Settings
	ranIt := func(e store.RunEstimator) bool { return e.Name == s.Name && e.Fingerprint == s.Fingerprint }
	for _, run := range stored.Runs {
		for key, text := range run.Files[s.Cell.File()] {
			grid[key] = []setting.Value{written(key, text)}
		}
		if slices.ContainsFunc(run.Estimators, ranIt) {
			_ = settings.Options("timeout")[0].Set(written("timeout", run.Timeout)) // A damaged one leaves the default.
			settings.Threads = setting.Typed[int]{Value: written("threads", ""), Is: run.Threads}
		}
	}
	given.Seed = setting.Typed[int]{Value: written("seed", ""), Is: int(s.Seed)}
	return study.Spec{Grids: []study.Grid{grid}, Settings: settings.Override(given)}
}

// findSeries returns the one series that the flags select. Without a label, any
// series of the one cell will do.
func findSeries(a app.App, stored *store.Results, r ReplayRequest) (record.Series, error) {
	all, _ := stored.Series(true)
	all = slices.DeleteFunc(all, func(s record.Series) bool { return stored.HasOutdatedGenerator(s.Cell) })
	filter := r.Filter
	label := r.Estimator
	if label != "" {
		filter.Estimators = []catalog.Spec{{Plugin: label}}
	}
	if slices.Contains(labelsOf(all), label) {
		all = slices.DeleteFunc(all, func(s record.Series) bool { return s.Label != label })
	}
	matches, err := filter.require(a.Catalog, all)
	if err != nil {
		return record.Series{}, err
	}
	if labels := labelsOf(matches); label != "" && len(labels) > 1 {
		return record.Series{}, fmt.Errorf("--estimator %s could be %s or %s; give the whole label",
			label, labels[0], labels[1])
	}
	matches = slices.CompactFunc(matches, func(a, b record.Series) bool { return a.Source == b.Source })
	// Flags that spell out a whole cell mean that one, not its variants too.
	unspoken := func(s data.Setting) bool { return r.Data[s.Axis] == nil }
	exact := slices.DeleteFunc(slices.Clone(matches), func(s record.Series) bool {
		return slices.ContainsFunc(drawnSettings(s.Cell), unspoken)
	})
	if len(exact) > 0 {
		matches = exact
	}
	if len(matches) > 1 {
		name := func(s record.Series) string { return fmt.Sprintf("%v, seed %d", s.Cell, s.Seed) }
		return record.Series{}, ambiguous(len(matches), name(matches[0]), name(matches[1]))
	}
	return matches[0], nil
}

func storedEstimator(stored *store.Results, s record.Series, moved string) (catalog.Spec, error) {
	spec := catalog.Spec{Plugin: s.Name, Label: s.Label, Params: catalog.StoredParams(s.Identity), Builtin: s.Builtin()}
	if spec.Builtin {
		return spec, nil
	}
	file := cmp.Or(moved, stored.Version(s.Identity).File)
	if file == "" {
		return spec, fmt.Errorf("the results do not say where %s is; give --plugin PATH", s.Label)
	}
	path, err := filepath.Abs(file)
	spec.Plugin = path + "#" + s.Name
	return withInterpreter(spec, path, stored.Version(s.Identity)), err
}

// withInterpreter gives the spec of a script the interpreter that a stored version had to itself, if any.
func withInterpreter(spec catalog.Spec, script string, version *store.Version) catalog.Spec {
	if version.Interpreter != "" {
		spec.Dir = filepath.Dir(script)
		spec.Interpreter = catalog.Interpreter{Language: bridge.LanguageOf(script), Program: version.Interpreter}
	}
	return spec
}
