package study

import (
	"maps"
	"runtime"
	"strconv"
	"time"

	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Defaults of the settings that a study leaves out.
const (
	DefaultSeed    = "1"
	DefaultTrials  = "100"
	DefaultThreads = "1"
	DefaultTimeout = "5m"
	DefaultAlpha   = "0.01"
	// precisionTrials bounds a run to a precision unless trials is given.
	precisionTrials = "2500"
)

const (
	maxParallel = 1024
	// maxSeed survives readers of JSON that hold numbers as floats.
	maxSeed = 1<<53 - 1
)

// Settings are a study's single values, from its file or from flags. Any may be unset.
type Settings struct {
	Alpha, Seed, Trials, Precision, Versus setting.Value
	Workers, Threads, Timeout              setting.Value
	KeepEstimates, Unrepeatable            setting.Value
	Interpreters                           bridge.Interpreters
}

// keyed is a setting under its key in a study file.
type keyed struct {
	key   string
	value *setting.Value
}

func (s *Settings) fields() []keyed {
	return []keyed{
		{"alpha", &s.Alpha}, {"seed", &s.Seed}, {"trials", &s.Trials}, {"precision", &s.Precision},
		{"versus", &s.Versus}, {"workers", &s.Workers}, {"threads", &s.Threads}, {"timeout", &s.Timeout},
		{"keep_estimates", &s.KeepEstimates}, {"unrepeatable", &s.Unrepeatable},
	}
}

func settingKeys() (keys []string) {
	for _, f := range new(Settings).fields() {
		keys = append(keys, f.key)
	}
	for _, language := range bridge.Languages {
		keys = append(keys, language.Setting)
	}
	return keys
}

// set reads one of the settingKeys from a study file.
func (s *Settings) set(n node) (err error) {
	if n.key == "unrepeatable" {
		list, err := n.joined()
		if err == nil {
			s.Unrepeatable = list[0]
		}
		return err
	}
	for _, f := range s.fields() {
		if f.key == n.key {
			*f.value, err = n.value()
		}
	}
	for _, language := range bridge.Languages {
		if language.Setting == n.key {
			var program setting.Value
			program, err = n.program()
			s.SetInterpreter(language, program)
		}
	}
	return err
}

// SetInterpreter leaves any copy of the settings as it was.
func (s *Settings) SetInterpreter(language *bridge.Language, program setting.Value) {
	interpreters := bridge.Interpreters{}
	maps.Copy(interpreters, s.Interpreters)
	interpreters[language] = program
	s.Interpreters = interpreters
}

// Override returns the settings with any that the others have in place of their own.
func (s Settings) Override(others Settings) Settings {
	own := s.fields()
	for i, f := range others.fields() {
		if f.value.IsSet() {
			*own[i].value = *f.value
		}
	}
	for language, program := range others.Interpreters {
		s.SetInterpreter(language, program)
	}
	return s
}

// Resolve checks the settings, and returns a study without cells.
func (s Settings) Resolve() (*Study, error) {
	study := &Study{Versus: s.Versus}
	for _, resolve := range []func(*Study) error{s.resolveAlpha, s.resolveTrials, s.resolveWorkers} {
		if err := resolve(study); err != nil {
			return nil, err
		}
	}
	keep, err := s.KeepEstimates.Or("keep_estimates", "false").OneOf("true", "false")
	if err != nil {
		return nil, err
	}
	study.KeepEstimates = keep == "true"
	study.Timeout, err = s.FitTimeout()
	return study, err
}

func (s Settings) resolveAlpha(study *Study) error {
	alpha := s.Alpha.Or("alpha", DefaultAlpha)
	study.Alpha = alpha.Float()
	if !(study.Alpha >= 1e-9 && study.Alpha < 0.5) {
		return alpha.Errorf("use a chance from 1e-9 to below 0.5, such as 0.01")
	}
	return nil
}

func (s Settings) resolveTrials(study *Study) error {
	seed, err := s.Seed.Or("seed", DefaultSeed).Int(0, maxSeed)
	if err != nil {
		return err
	}
	study.Seed = uint64(seed)
	standard := DefaultTrials
	if s.Precision.IsSet() {
		standard = precisionTrials
		study.Precision = s.Precision.Float()
		if !(study.Precision > 0 && study.Precision < 0.5) {
			return s.Precision.Errorf("use a half-width above 0 and below 0.5, such as 0.02")
		}
	}
	study.Trials, err = s.Trials.Or("trials", standard).Int(1, maxRecords)
	return err
}

func (s Settings) resolveWorkers(study *Study) (err error) {
	study.Threads, err = s.Threads.Or("threads", DefaultThreads).Int(1, maxParallel)
	if err != nil {
		return err
	}
	standard := strconv.Itoa(max(1, runtime.GOMAXPROCS(0)/study.Threads))
	study.Workers, err = s.Workers.Or("workers", standard).Int(1, maxParallel)
	return err
}

// FitTimeout is the longest time for one fit.
func (s Settings) FitTimeout() (time.Duration, error) {
	written := s.Timeout.Or("timeout", DefaultTimeout)
	timeout, err := time.ParseDuration(written.Text)
	if err != nil || timeout <= 0 {
		return 0, written.Errorf("use a time with its unit, such as 30s or 5m")
	}
	return timeout, nil
}
