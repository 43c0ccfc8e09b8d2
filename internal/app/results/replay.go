package results

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data/linked"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/export"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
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

// trial is a study of one cell, and what is stored of the trial to be replayed.
type trial struct {
	*study.Study
	spec       study.Spec
	number     int
	generators *app.Generators

	// These are unset unless the trial is stored.
	stored               *record.Outcome
	estimator, generator *storedPlugin
	storedFile           string
}

// storedPlugin is the version that made a record, and the files that it used.
type storedPlugin struct {
	identity plugin.Identity
	used     uses.Set
}

// Draw returns the trial's data.
func Draw(ctx context.Context, a app.App, r ReplayRequest) (*data.Dataset, error) {
	t, dataset, err := draw(ctx, a, r)
	if err != nil {
		return nil, err
	}
	for _, note := range t.Notes {
		a.Sayf("%s", note)
	}
	return dataset, nil
}

func draw(ctx context.Context, a app.App, r ReplayRequest) (trial, *data.Dataset, error) {
	t, err := findTrial(ctx, a, r)
	if err != nil {
		return t, nil, err
	}
	t.Host.Echo = a.Stderr
	session := host.NewSession(t.Host)
	defer session.Close()
	dataset, err := t.generators.Source(t.Study).Dataset(ctx, session, t.Cells[0], t.number)
	if err != nil {
		return t, nil, err
	}
	if t.stored != nil && t.stored.Draw().Differences(record.Outcome{Drawn: dataset.Signature()}.Draw()) != nil {
		return t, nil, errors.New("the generator has changed since the records were stored (it draws other data)")
	}
	return t, dataset, nil
}

// Replay fits one trial again with the plugin's output shown, or exports its data. It stores nothing.
func Replay(ctx context.Context, a app.App, r ReplayRequest) error {
	if !r.Trial.IsSet() || r.Estimator == "" && r.Export == "" {
		return errors.New("give --trial, and --estimator or --export; see compare replay --help")
	}
	t, dataset, err := draw(ctx, a, r)
	if err != nil {
		return err
	}
	if r.Export != "" {
		names, err := export.Dataset(r.Export, &dataset.Problem)
		if err != nil {
			return err
		}
		a.Sayf("%s: wrote %s as .csv and .npy; σ is %v", r.Export, suggest.Join(names), dataset.Sigma)
	}
	if r.Estimator == "" {
		return nil
	}
	replay, err := refit(ctx, a, t, r, dataset)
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

func refit(ctx context.Context, a app.App, t trial, r ReplayRequest, dataset *data.Dataset) (summary.Replay, error) {
	label := r.Estimator
	replay := summary.Replay{Source: record.Source{Seed: t.Seed, Cell: t.Cells[0]}, Stored: t.stored}
	estimators, err := a.Resolve(ctx, t.spec.Estimators, t.spec.Settings)
	if err != nil {
		return replay, err
	}
	e := estimators[0]
	if len(estimators) > 1 {
		return replay, fmt.Errorf("--estimator %s is several estimators; name one, such as %s", label, e.Label)
	}
	scorers, err := a.ResolveScorers(ctx, r.Metrics, t.spec.Settings)
	if err != nil {
		return replay, err
	}
	for _, s := range scorers.All() {
		replay.Scorers = append(replay.Scorers, s.Scorer)
	}
	session := host.NewSession(t.Host)
	defer session.Close()
	replay.Now, err = runner.NewTrial(dataset).Fit(ctx, session, e, scorers.All()...)
	if err != nil {
		return replay, err
	}
	replay.Now.Trial = t.number
	replay.Estimator = e.In(t.Cells[0])
	replay.Label = label
	replay.Change, err = t.estimator.change(e)
	return replay, err
}

// change says how a plugin differs from the stored one, or returns "".
func (p *storedPlugin) change(e *host.Estimator) (string, error) {
	if p == nil {
		return "", nil
	}
	if e.Hash() != p.identity.Hash() {
		return fmt.Sprintf("%s, was %s", e.Fingerprint, p.identity.Fingerprint), nil
	}
	path, err := p.used.Changed(e.Plugin.File)
	if path == "" {
		return "", err
	}
	return path + " differs", nil
}
