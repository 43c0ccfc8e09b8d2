package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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

// ReplayOptions are those of compare replay.
type ReplayOptions struct {
	// Folders may be empty. Data and the seed then describe the cell, and otherwise single out a stored one.
	Folders []string
	Data    study.Grid
	study.Settings
	Estimator      string
	Trial, Metrics setting.Value
	// Export is a folder for the trial's data, and Plugin the path of a stored plugin that has moved.
	Export, Plugin string
}

// trial is a study of one cell, and what is stored of the trial to be replayed.
type trial struct {
	*study.Study
	spec       study.Spec
	number     int
	generators *generators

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

// Replay fits one trial again with the plugin's output shown, or exports its data. It stores nothing.
func (a App) Replay(ctx context.Context, o ReplayOptions) error {
	if o.Trial.Text == "" || o.Estimator == "" && o.Export == "" && a.Client == nil {
		return errors.New("give --trial, and --estimator or --export; see compare replay --help")
	}
	t, err := a.findTrial(ctx, o)
	if err != nil {
		return err
	}
	session := host.NewSession(host.Options{Threads: t.Threads, Timeout: t.Timeout, Echo: a.Stderr})
	defer session.Close()
	dataset, err := t.generators.source(t.Study).Dataset(ctx, session, t.Cells[0], t.number)
	if err != nil {
		return err
	}
	if t.stored != nil && t.stored.Draw().Differences(record.Outcome{Drawn: dataset.Signature()}.Draw()) != nil {
		return errors.New("the generator has changed since the records were stored (it draws other data)")
	}
	if a.Client != nil {
		for _, note := range t.Notes {
			a.sayf("%s", note)
		}
		a.Client.Drawn(dataset)
	}
	if o.Export != "" {
		names, err := export.Dataset(o.Export, &dataset.Problem)
		if err != nil {
			return err
		}
		a.sayf("%s: wrote %s as .csv and .npy; σ is %v", o.Export, suggest.Join(names), dataset.Sigma)
	}
	if o.Estimator == "" {
		return nil
	}
	replay, err := a.refit(ctx, session, t, o, dataset)
	if err != nil {
		return err
	}
	if err := (doc.Document{report.Replay(replay)}).Write(a.Stdout, doc.Table); err != nil {
		return err
	}
	if replay.Now.Status == record.Failed {
		return Shortfall{Message: "the fit failed"}
	}
	return nil
}

func (a App) refit(
	ctx context.Context, session *host.Session, t trial, o ReplayOptions, dataset *data.Dataset,
) (summary.Replay, error) {
	label := o.Estimator
	replay := summary.Replay{Source: record.Source{Seed: t.Seed, Cell: t.Cells[0]}, Stored: t.stored}
	estimators, err := a.resolve(ctx, t.spec.Estimators, t.spec.Settings)
	if err != nil {
		return replay, err
	}
	e := estimators[0]
	if len(estimators) > 1 {
		return replay, fmt.Errorf("--estimator %s is several estimators; name one, such as %s", label, e.Label)
	}
	metrics, errList := catalog.ParseList(o.Metrics)
	scorers, err := a.resolveScorers(ctx, metrics, t.spec.Settings)
	if err := cmp.Or(errList, err); err != nil {
		return replay, err
	}
	for _, s := range scorers.all() {
		replay.Scorers = append(replay.Scorers, s.Scorer)
	}
	replay.Now, err = runner.NewTrial(dataset).Fit(ctx, session, e, scorers.all()...)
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
