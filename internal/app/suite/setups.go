package suite

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"

	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// SetUps are the standard ones. Each name has a study file, NAME.yaml.
type SetUps struct {
	Names []string
	Files fs.FS
}

// loadAll takes a name with a dot or a slash for a file.
func (s SetUps) loadAll(names []string) (specs []study.Spec, err error) {
	if len(names) == 0 {
		names = s.Names
	}
	for _, name := range names {
		load := s.load
		if strings.ContainsAny(name, "./") {
			load = study.Load
		}
		spec, err := load(name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(specs, func(other study.Spec) bool { return setUpName(other) == setUpName(spec) }) {
			return nil, fmt.Errorf("%s is named twice", name)
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func (s SetUps) load(name string) (study.Spec, error) {
	if !slices.Contains(s.Names, name) {
		return study.Spec{}, suggest.Unknown("set-up", name, s.Names)
	}
	text, err := fs.ReadFile(s.Files, name+".yaml")
	if err != nil {
		return study.Spec{}, err
	}
	spec, err := study.Parse(name, text)
	for i := range spec.Estimators {
		spec.Estimators[i].Builtin = true
	}
	return spec, err
}

// setUpName keeps a file's extension, so that an edited copy cannot pass for the standard one.
func setUpName(spec study.Spec) string {
	if filepath.Ext(spec.Path) == "" {
		return spec.Path
	}
	return filepath.Base(spec.Path)
}

// asSetUp is the study as a suite runs it.
func asSetUp(a app.App, spec study.Spec, yours []catalog.Spec, quick bool) study.Spec {
	if quick {
		spec = spec.Quick()
	}
	if spec.Estimators == nil {
		spec.Estimators = app.Builtins(a.Defaults.Synthetic)
	}
	spec.Estimators = slices.Concat(spec.Estimators, yours)
	spec.SetUp.Score = spec.SetUp.Score.Or("score", metric.Recovery.Name)
	// Pairs need every trial of every estimator.
	spec.Precision, spec.Versus, spec.Claims = setting.Typed[float64]{}, setting.Value{}, nil
	return spec.Wanting(spec.SetUp.Score)
}

// checkScore takes a name on trust if a metric plugin could bring it.
func checkScore(b *bench.Bench) error {
	score := metric.Find(b.KnownMetrics(), b.Spec.SetUp.Score.Text)
	if score == nil && b.Scorers.Plugins != nil {
		return nil
	}
	return checkShare(b.Spec.SetUp.Score, score)
}

func checkShare(name setting.Value, m *metric.Metric) error {
	if m == nil || m.Summary != metric.Share || !m.HigherIsBetter {
		return name.Errorf("a score is a share of successes: recovery, b_found, or one of a plugin in metrics")
	}
	return nil
}

func describeSetUp(spec study.Spec) leaderboard.SetUp {
	s := spec.SetUp
	return leaderboard.SetUp{
		Name: setUpName(spec), Version: s.Version.Text,
		About: s.About.Text, Follows: s.Follows.Text, Differs: s.Differs.Text,
	}
}

func listSetUps(a app.App, specs []study.Spec) error {
	var setUps []leaderboard.SetUp
	for _, spec := range specs {
		setUps = append(setUps, describeSetUp(spec))
	}
	return a.ShowDocument(report.SetUps(setUps))
}

func printSetUp(a app.App, specs []study.Spec) error {
	if len(specs) != 1 {
		return errors.New("--print writes one set-up; name it, as in compare suite partial --print")
	}
	_, err := io.WriteString(a.Stdout, specs[0].Text)
	return err
}
