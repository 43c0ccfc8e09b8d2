package results

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/export"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// ReplayRequest is that of compare replay.
type ReplayRequest struct {
	// Folders may be empty. Data and the seed then describe the cell, and otherwise single out a stored one.
	Folders []string
	Filter
	// Given, if set, stands in for the data file.
	Given *linked.Arrays
	study.Settings
	Estimator string
	Trial     setting.Typed[int]
	Metrics   []catalog.Spec
	// Export is a folder for the trial's data, and Plugin the path of a stored plugin that has moved.
	Export, Plugin string
}

// TrialOptions lists those that single out a trial.
func (r *ReplayRequest) TrialOptions() []setting.Option {
	trial := setting.Optional(&r.Trial, setting.Whole(0, math.MaxInt32), "trial", "", "`number` of the trial, from 0")
	running := append(r.Settings.Options("timeout", "threads"), r.InterpreterOptions()...)
	running[0].Default, running[0].Help = "", "longest `time` for the fit (default: as stored)"
	running[1].Default, running[1].Help = "", "`number` of threads (default: as stored)"
	cells := r.cellOptions()
	return slices.Concat(
		[]setting.Option{trial}, cells, r.Data.ReadingOptions(), setting.Under(setting.RunningGroup, running...),
	)
}

// Options lists all its settings.
func (r *ReplayRequest) Options() []setting.Option {
	return slices.Concat(
		[]setting.Option{
			setting.Text(&r.Estimator, "estimator", "`label` of the estimator"),
			setting.Text(&r.Plugin, "plugin", "`path` of the stored estimator's plugin, if it has moved"),
		},
		r.TrialOptions(),
		setting.Under(setting.OutputGroup,
			app.MetricsOption(&r.Metrics, app.MetricsHelp),
			setting.Text(&r.Export, "export", "write the data and the truth to this `folder`, as CSV and .npy"),
		),
	)
}

// Trial is one dataset, drawn again, and what is stored of its fit.
type Trial struct {
	*data.Dataset
	// spec describes its cell and the estimator, and study is that resolved.
	spec  study.Spec
	study *study.Study

	// These are unset unless the trial was found among stored results.
	results *store.Results
	series  record.Series
	outcome *record.Outcome
}

// Draw finds the trial that the request describes or singles out. It refuses data other than the stored ones.
func Draw(ctx context.Context, a app.App, r ReplayRequest) (t Trial, err error) {
	t.spec = study.Spec{Grids: []study.Grid{r.Data}, Settings: r.Settings, Given: r.Given}
	t.spec.Estimators = []catalog.Spec{catalog.Parse(r.Estimator)}
	if len(r.Folders) > 0 {
		err = t.loadStored(a, r)
	} else if r.Seeds.IsSet() {
		err = t.spec.Options("seed")[0].Set(r.Seeds)
	}
	if err != nil {
		return t, err
	}
	generators := app.NewGenerators(a)
	t.study, err = generators.Resolve(ctx, t.spec)
	if err != nil {
		return t, err
	}
	if err := t.checkCell(generators.All); err != nil {
		return t, err
	}
	for _, note := range t.study.Notes {
		a.Sayf("%s", note)
	}
	t.study.Host.Echo = a.Stderr
	session := host.NewSession(t.study.Host)
	defer session.Close()
	t.Dataset, err = generators.Source(t.study).Dataset(ctx, session, t.study.Cells[0], r.Trial.Is)
	if err != nil {
		return t, err
	}
	if t.outcome != nil && t.outcome.Draw().Differences(record.Outcome{Drawn: t.Signature()}.Draw()) != nil {
		return t, errors.New("the generator has changed since the records were stored (it draws other data)")
	}
	return t, nil
}

// checkCell refuses several cells, and one whose file or generator is not the stored one.
func (t Trial) checkCell(generators []*host.Estimator) error {
	cells := t.study.Cells
	if len(cells) > 1 {
		return ambiguous(len(cells), cells[0], cells[1])
	}
	stored := t.series.Cell
	file, was := cells[0].File(), stored.File()
	if was != "" && was != file && store.FormerNames(t.study.Files)[was] != file {
		return fmt.Errorf("the data have changed since the records were stored (%s, was %s)", file, was)
	}
	if stored.Generator() == "" {
		return nil
	}
	change, err := t.change(generators[0], t.results.Generator(stored).Identity)
	if change != "" {
		return fmt.Errorf("the generator has changed since the records were stored (%s)", change)
	}
	return err
}

// Replay fits one trial again with the plugin's output shown, or exports its data. It stores nothing.
func Replay(ctx context.Context, a app.App, r ReplayRequest) error {
	if !r.Trial.IsSet() || r.Estimator == "" && r.Export == "" {
		return errors.New("give --trial, and --estimator or --export; see compare replay --help")
	}
	t, err := Draw(ctx, a, r)
	if err != nil {
		return err
	}
	if r.Export != "" {
		names, err := export.Dataset(r.Export, &t.Problem)
		if err != nil {
			return err
		}
		noise := fmt.Sprint("σ is ", t.Sigma)
		if math.IsNaN(t.Sigma) {
			noise = "the generator gives no σ"
		}
		a.Sayf("%s: wrote %s as .csv and .npy; %s", r.Export, suggest.Join(names), noise)
	}
	if r.Estimator == "" {
		return nil
	}
	replay, err := t.refit(ctx, a, r)
	if err != nil {
		return err
	}
	if err := a.ShowDocument(doc.Document{report.Replay(replay)}); err != nil {
		return err
	}
	if replay.Now.Status == record.Failed {
		return app.Shortfall{Message: "the fit failed"}
	}
	return nil
}

func (t Trial) refit(ctx context.Context, a app.App, r ReplayRequest) (summary.Replay, error) {
	replay := summary.Replay{Source: record.Source{Seed: t.study.Seed, Cell: t.study.Cells[0]}, Stored: t.outcome}
	t.spec.Estimators[0].Origin = "--estimator"
	estimators, err := a.Resolve(ctx, t.spec.Estimators, t.spec.Settings)
	if err != nil {
		return replay, err
	}
	e := estimators[0]
	if len(estimators) > 1 {
		return replay, fmt.Errorf("--estimator %s is several estimators; name one, such as %s", r.Estimator, e.Label)
	}
	scorers, err := a.ResolveScorers(ctx, r.Metrics, t.spec.Settings)
	if err != nil {
		return replay, err
	}
	for _, s := range scorers.All() {
		replay.Scorers = append(replay.Scorers, s.Scorer)
	}
	session := host.NewSession(t.study.Host)
	defer session.Close()
	replay.Now, err = runner.NewTrial(t.Dataset).Fit(ctx, session, e, scorers.All()...)
	if err != nil {
		return replay, err
	}
	replay.Now.Trial = r.Trial.Is
	replay.Estimator = e.In(t.study.Cells[0])
	replay.Label = r.Estimator
	if t.outcome != nil {
		replay.Change, err = t.change(e, t.series.Identity)
	}
	return replay, err
}

// change says how a plugin differs from a stored version, or returns "".
func (t Trial) change(e *host.Estimator, was plugin.Identity) (string, error) {
	if e.Hash() != was.Hash() {
		return fmt.Sprintf("%s, was %s", e.Fingerprint, was.Fingerprint), nil
	}
	path, err := t.results.Code(was).Used.Changed(e.Plugin.File)
	if path == "" {
		return "", err
	}
	return path + " differs", nil
}
