package study

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"strconv"
	"time"

	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Defaults of the settings that a study leaves out.
const (
	defaultSeed    = 1
	defaultTrials  = 100
	defaultThreads = 1
	defaultMinutes = 5
	defaultAlpha   = 0.01
	// precisionTrials bounds a run to a precision unless trials is given.
	precisionTrials = 2500
)

const (
	maxParallel = 1024
	// maxSeed survives readers of JSON that hold numbers as floats.
	maxSeed = 1<<53 - 1
)

// Settings are a study's single values, from its file or from flags. Any may be unset.
type Settings struct {
	Alpha, Precision               setting.Typed[float64]
	Seed, Trials, Workers, Threads setting.Typed[int]
	Timeout                        setting.Typed[time.Duration]
	KeepEstimates                  setting.Typed[bool]
	Versus, Unrepeatable           setting.Value
	Interpreters                   bridge.Interpreters
}

var (
	parseAlpha = setting.Number(func(v float64) bool { return v >= 1e-9 && v < 0.5 },
		"a chance from 1e-9 to below 0.5, such as 0.01")
	parsePrecision = setting.Number(func(v float64) bool { return v > 0 && v < 0.5 },
		"a half-width above 0 and below 0.5, such as 0.02")
)

// Options lists the named ones, or all of them if none is named. The interpreters are not among them.
func (s *Settings) Options(names ...string) []setting.Option {
	options := []setting.Option{
		setting.Optional(&s.Trials, setting.Whole(1, maxRecords), "trials", strconv.Itoa(defaultTrials),
			"datasets drawn in each cell: a `number`"),
		setting.Optional(&s.Seed, setting.Whole(0, maxSeed), "seed", strconv.Itoa(defaultSeed),
			"the `number` that decides every draw"),
		setting.Optional(&s.Workers, setting.Whole(1, maxParallel), "workers", "",
			"`number` of fits run at once (default: one for each CPU)"),
		setting.Optional(&s.Threads, setting.Whole(1, maxParallel), "threads", strconv.Itoa(defaultThreads),
			"`number` of threads for each fit"),
		setting.Optional(&s.Timeout, setting.Value.Duration, "timeout", fmt.Sprint(defaultMinutes, "m"),
			"longest `time` for one fit, or for a plugin to load"),
		setting.Optional(&s.KeepEstimates, setting.Value.Bool, "keep_estimates", "",
			"store the answers too, so that a metric added later needs no new fits").As(setting.Switch),
		setting.Written(&s.Unrepeatable, "unrepeatable", "",
			"allow these plugins to give other answers for the same seed").As(setting.Several),
		setting.Optional(&s.Precision, parsePrecision, "precision", "",
			"add trials until recovery is known to this `half-width`, or up to --trials (then 2500)"),
		setting.Optional(&s.Alpha, parseAlpha, "alpha", fmt.Sprint(defaultAlpha),
			"largest `chance` of any wrong verdict on recovery"),
		setting.Written(&s.Versus, "versus", "", "add paired differences from the estimator with this `label`"),
	}
	if names == nil {
		return options
	}
	return setting.Pick(options, names...)
}

// InterpreterOptions has one for each language of scripts.
func (s *Settings) InterpreterOptions() (options []setting.Option) {
	for _, language := range bridge.Languages {
		help := fmt.Sprintf("`program` that runs %s scripts (or set %s)", language.Name, language.Variable())
		options = append(options, setting.Option{Name: language.Setting, Help: help, Set: func(v setting.Value) error {
			*s = s.Override(Settings{Interpreters: bridge.Interpreters{language: v}})
			return nil
		}})
	}
	return options
}

// Override returns the settings with any that the others have in place of their own.
func (s Settings) Override(o Settings) Settings {
	interpreters := bridge.Interpreters{}
	maps.Copy(interpreters, s.Interpreters)
	maps.Copy(interpreters, o.Interpreters)
	return Settings{
		Alpha: cmp.Or(o.Alpha, s.Alpha), Precision: cmp.Or(o.Precision, s.Precision),
		Seed: cmp.Or(o.Seed, s.Seed), Trials: cmp.Or(o.Trials, s.Trials),
		Workers: cmp.Or(o.Workers, s.Workers), Threads: cmp.Or(o.Threads, s.Threads),
		Timeout: cmp.Or(o.Timeout, s.Timeout), KeepEstimates: cmp.Or(o.KeepEstimates, s.KeepEstimates),
		Versus: cmp.Or(o.Versus, s.Versus), Unrepeatable: cmp.Or(o.Unrepeatable, s.Unrepeatable),
		Interpreters: interpreters,
	}
}

// Host is the settings of plugin processes.
func (s Settings) Host() host.Options {
	return host.Options{Threads: s.Threads.Or(defaultThreads), Timeout: s.Timeout.Or(defaultMinutes * time.Minute)}
}

// WithDefaults returns a study without cells.
func (s Settings) WithDefaults() *Study {
	study := &Study{
		Seed: uint64(s.Seed.Or(defaultSeed)), Trials: s.Trials.Or(defaultTrials), Host: s.Host(),
		Precision: s.Precision.Is, Alpha: s.Alpha.Or(defaultAlpha), Versus: s.Versus, KeepEstimates: s.KeepEstimates.Is,
	}
	if s.Precision.IsSet() {
		study.Trials = s.Trials.Or(precisionTrials)
	}
	study.Workers = s.Workers.Or(max(1, runtime.GOMAXPROCS(0)/study.Host.Threads))
	return study
}
