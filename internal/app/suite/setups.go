package suite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	standard "github.com/unshuffle/unshuffle/benchmarks/suite"
	"github.com/unshuffle/unshuffle/internal/analysis/leaderboard"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
	"github.com/unshuffle/unshuffle/internal/system"
)

// loadAll takes a name with a dot or a slash for a file.
func loadAll(names []string) (specs []study.Spec, err error) {
	if len(names) == 0 {
		names = standard.Names()
	}
	for _, name := range names {
		load := loadStandard
		if strings.Contains(name, ".") || system.IsPath(name) {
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

func loadStandard(name string) (study.Spec, error) {
	if !slices.Contains(standard.Names(), name) {
		return study.Spec{}, suggest.Unknown("set-up", name, standard.Names())
	}
	text, err := standard.Files.ReadFile(name + ".yaml")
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

func describeSetUp(spec study.Spec) leaderboard.SetUp {
	s := spec.SetUp
	return leaderboard.SetUp{
		Name: setUpName(spec), Version: s.Version.Text,
		About: s.About.Text, Follows: s.Follows.Text, Differs: s.Differs.Text,
	}
}
