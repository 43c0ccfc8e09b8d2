package bench

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// Request is shared by the commands that fit trials. It overrides the study file.
type Request struct {
	// File is the study file, or "" for none.
	File                string
	Estimators, Metrics []catalog.Spec
	// Data has the data parameters, and how to read a data file. Given, if set, stands in for that file.
	Data  study.Grid
	Given *linked.Arrays
	study.Settings

	// Out is the folder of stored results, or "".
	Out         string
	RetryFailed bool
	Rerun       setting.Value
	// Shard is this run's share of the trials. Expect is the digest that the study had when it was submitted.
	Shard  runner.Shard
	Expect string

	// Searching means that trials will be fitted in other cells than the study's.
	Searching bool
}

// StudyOptions lists those that say what to compare, on which data, and by which metrics.
func (r *Request) StudyOptions(defaults app.Defaults) []setting.Option {
	r.Data = study.Grid{}
	return slices.Concat(
		setting.Under(setting.MainGroup, app.EstimatorsOption(&r.Estimators, defaults.Synthetic)),
		r.Data.AxisOptions(), r.Data.ReadingOptions(),
		setting.Under(setting.OutputGroup, app.MetricsOption(&r.Metrics, app.MetricsHelp)),
	)
}

// RunOptions lists those that say how trials are run and stored. The named settings are added.
func (r *Request) RunOptions(more ...string) []setting.Option {
	return setting.Under(setting.RunningGroup, slices.Concat(
		r.Options(append([]string{"trials", "seed", "workers", "threads", "timeout"}, more...)...),
		[]setting.Option{
			setting.Parsed(&r.Out, parseFolder, "out", "",
				"keep records in this `folder`, and run only those that it lacks"),
			setting.Toggle(&r.RetryFailed, "retry_failed", "run stored failures again"),
			setting.Written(&r.Rerun, "rerun", "",
				"set aside the stored records of these estimators, and fit them afresh").As(setting.Several),
		},
		r.Options("keep_estimates", "unrepeatable"), r.InterpreterOptions(),
	)...)
}

// ShardOptions lists those by which several runs share a study.
func (r *Request) ShardOptions() []setting.Option {
	return setting.Under(setting.RunningGroup,
		setting.Parsed(&r.Shard, parseShard, "shard", "", "do only share `K/N` of the trials, such as 3/16"),
		setting.Text(&r.Expect, "expect",
			"refuse to run unless the study still has the `digest` that compare submit gave it"),
	)
}

func parseFolder(v setting.Value) (string, error) {
	if v.Text == "" {
		return "", errNoFolder
	}
	return v.Text, nil
}

// Load reads the study file, if there is one.
func (r Request) Load() (study.Spec, error) {
	if r.File == "" {
		return study.Spec{}, nil
	}
	return study.Load(r.File)
}
