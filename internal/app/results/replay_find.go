package results

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

func findTrial(ctx context.Context, a app.App, r ReplayRequest) (t trial, err error) {
	t.number = r.Trial.Is
	t.spec = study.Spec{Grids: []study.Grid{r.Data}, Settings: r.Settings, Given: r.Given}
	estimator := catalog.Parse(r.Estimator)
	if len(r.Folders) > 0 {
		estimator, err = loadStored(a, &t, r)
	} else if r.Seeds.IsSet() {
		err = t.spec.Options("seed")[0].Set(r.Seeds)
	}
	if err != nil {
		return t, err
	}
	estimator.Origin = "--estimator"
	t.spec.Estimators = []catalog.Spec{estimator}
	t.generators = app.NewGenerators(a)
	t.Study, err = t.generators.Resolve(ctx, t.spec)
	if err != nil {
		return t, err
	}
	if len(t.Cells) > 1 {
		return t, ambiguous(len(t.Cells), t.Cells[0], t.Cells[1])
	}
	file := t.Cells[0].File()
	if t.storedFile != "" && t.storedFile != file && store.FormerNames(t.Files)[t.storedFile] != file {
		return t, fmt.Errorf("the data have changed since the records were stored (%s, was %s)", file, t.storedFile)
	}
	return t, t.checkGenerator()
}

// checkGenerator refuses to set a stored record beside a fit of other data.
func (t trial) checkGenerator() error {
	if t.generator == nil {
		return nil
	}
	change, err := t.generator.change(t.generators.All[0])
	if change != "" {
		return fmt.Errorf("the generator has changed since the records were stored (%s)", change)
	}
	return err
}

// useStoredGenerator puts the generator's path in place of its tag. A path that the user gives comes first.
func (t *trial) useStoredGenerator(stored *store.Results, cell data.Cell, given []setting.Value) error {
	if cell.Generator() == "" {
		return nil
	}
	version := stored.Generator(cell)
	if version == nil {
		return fmt.Errorf("the results do not say where the generator %s is; replay without them", cell.Generator())
	}
	t.generator = &storedPlugin{version.Identity, stored.Code(version.Identity).Used}
	value := &t.spec.Grids[0][data.GeneratorAxis][0]
	spec := catalog.Parse(value.Text)
	_, name, _ := strings.Cut(version.Name, ":")
	spec.Plugin = version.File + "#" + name
	if len(given) == 1 && strings.Contains(catalog.Parse(given[0].Text).Plugin, "/") {
		spec.Plugin = catalog.Parse(given[0].Text).Plugin
	}
	value.Text = spec.String()
	return nil
}

func ambiguous(count int, first, second any) error {
	return fmt.Errorf("%d cells match, such as (%v) and (%v); add flags to single one out", count, first, second)
}

// loadStored fills in the trial from the stored record, and returns its estimator.
func loadStored(a app.App, t *trial, r ReplayRequest) (catalog.Spec, error) {
	stored, err := readResults(r.Folders)
	if err != nil {
		return catalog.Spec{}, err
	}
	s, err := findSeries(a, stored, r)
	if err != nil {
		return catalog.Spec{}, err
	}
	if s.Generator != synth.Version {
		return catalog.Spec{}, fmt.Errorf("these records are from generator %d, and this compare has generator %d",
			s.Generator, synth.Version)
	}
	if unknown := s.Cell.Unknown(); unknown != nil {
		return catalog.Spec{}, fmt.Errorf("this compare cannot draw data with %s; upgrade to replay it", unknown[0])
	}
	t.describeAsStored(stored, s, r.Settings)
	if err := t.useStoredGenerator(stored, s.Cell, r.Data[data.GeneratorAxis]); err != nil || r.Estimator == "" {
		return catalog.Spec{}, err
	}
	outcomes := record.Between(s.Outcomes, t.number, t.number+1)
	if len(outcomes) == 0 {
		return catalog.Spec{}, fmt.Errorf("--trial %d: %s has no record of that trial in (%v); "+
			"it has %d, numbered from 0",
			t.number, r.Estimator, s.Cell, len(s.Outcomes))
	}
	t.stored = &outcomes[0]
	t.estimator = &storedPlugin{s.Identity, stored.Code(s.Identity).Used}
	return storedEstimator(stored, s, r.Plugin)
}

// describeAsStored makes the spec that of the series' cell. The latest run that has the estimator
// gives the settings that the user does not.
func (t *trial) describeAsStored(stored *store.Results, s record.Series, given study.Settings) {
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
			t.storedFile = s.Cell.File()
		}
		if slices.ContainsFunc(run.Estimators, ranIt) {
			_ = settings.Options("timeout")[0].Set(written("timeout", run.Timeout)) // A damaged one leaves the default.
			settings.Threads = setting.Typed[int]{Value: written("threads", ""), Is: run.Threads}
		}
	}
	given.Seed = setting.Typed[int]{Value: written("seed", ""), Is: int(s.Seed)}
	t.spec = study.Spec{Grids: []study.Grid{grid}, Settings: settings.Override(given)}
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
	spec := catalog.Spec{Plugin: s.Name, Label: s.Label, Params: catalog.StoredParams(s.Identity)}
	if s.Builtin() {
		spec.Builtin = true
		return spec, nil
	}
	file := cmp.Or(moved, stored.Version(s.Identity).File)
	if file == "" {
		return spec, fmt.Errorf("the results do not say where %s is; give --plugin PATH", s.Label)
	}
	path, err := filepath.Abs(file)
	spec.Plugin = path + "#" + s.Name
	return spec, err
}
