package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// addStudyFlags declares all that app.StudyOptions holds.
func addStudyFlags(cmd *cobra.Command, o *app.StudyOptions, trials string) {
	addEstimatorsFlag(cmd, &o.Estimators, defaults.Synthetic)
	addMetricsFlag(cmd, &o.Metrics)
	o.Data = study.Grid{}
	for _, axis := range data.Settable() {
		addAxisFlag(cmd, o.Data, axis, axis.Default, axis.Help)
	}
	addGridReadingFlags(cmd, o.Data)
	addRunFlags(cmd, o, trials)
}

func addEstimatorsFlag(cmd *cobra.Command, target *setting.Value, standard string) {
	const help = "names or paths, each with optional :name=value; or all"
	groupOf(cmd, mainFlags).list(target, "estimators", standard, help)
}

func addMetricsFlag(cmd *cobra.Command, target *setting.Value) {
	groupOf(cmd, outputFlags).list(target, "metrics", "", "add b_found, coverage, brier, or plugins by their paths")
}

func addAxisFlag(cmd *cobra.Command, grid study.Grid, axis *data.Axis, standard, help string) {
	flag := &valueFlag{name: data.FlagName(axis.Name), text: standard, list: true}
	flag.receive = func(v setting.Value) { grid[axis.Name] = v.Items() }
	group := dataFlags
	if axis.Type == data.Path { // A path may have commas in it.
		flag.receive = func(v setting.Value) { grid[axis.Name] = []setting.Value{v} }
		group = fileFlags
	}
	groupOf(cmd, group).add(flag, help)
}

func addGridReadingFlags(cmd *cobra.Command, grid study.Grid) {
	for _, key := range new(study.Reading).Keys() {
		addReadingFlag(cmd, key, func(v setting.Value) { grid[key.Name] = []setting.Value{v} })
	}
}

func addReadingFlag(cmd *cobra.Command, key study.ReadingKey, receive func(setting.Value)) {
	isRaw := key.Name == study.RawKey
	flag := &valueFlag{name: data.FlagName(key.Name), list: !isRaw, bare: isRaw, receive: receive}
	groupOf(cmd, fileFlags).add(flag, key.Help)
}

// addFilterFlags declares the flags that pick among stored cells.
func addFilterFlags(cmd *cobra.Command, seeds *setting.Value) study.Grid {
	grid := study.Grid{}
	for _, axis := range data.Settable() {
		addAxisFlag(cmd, grid, axis, "", "only cells with this "+axis.Name)
	}
	groupOf(cmd, dataFlags).list(seeds, "seed", "", "only this seed")
	return grid
}

func addRunFlags(cmd *cobra.Command, o *app.StudyOptions, trials string) {
	flags := groupOf(cmd, runningFlags)
	flags.value(&o.Trials, "trials", trials, "datasets drawn in each cell: a `number`")
	flags.value(&o.Seed, "seed", study.DefaultSeed, "the `number` that decides every dataset")
	addWorkerFlags(cmd, &o.Settings)
	flags.value(&o.Out, "out", "", "keep records in this `folder`, and run only those that it lacks")
	keep := &valueFlag{name: "keep-estimates", bare: true, receive: func(v setting.Value) { o.KeepEstimates = v }}
	flags.add(keep, "store the answers too, so that a metric added later needs no new fits")
	flags.toggle(&o.RetryFailed, "retry-failed", "run stored failures again")
	flags.list(&o.Rerun, "rerun", "", "set aside the stored records of these estimators, and fit them afresh")
	flags.list(&o.Unrepeatable, "unrepeatable", "", "allow these plugins to give other answers for the same seed")
	addInterpreterFlags(cmd, &o.Settings)
}

func addWorkerFlags(cmd *cobra.Command, s *study.Settings) {
	flags := groupOf(cmd, runningFlags)
	flags.value(&s.Workers, "workers", "", "`number` of fits run at once (default: one for each CPU)")
	flags.value(&s.Threads, "threads", study.DefaultThreads, "`number` of threads for each fit")
	flags.value(&s.Timeout, "timeout", study.DefaultTimeout, "longest `time` for one fit, or for a plugin to load")
}

func addInterpreterFlags(cmd *cobra.Command, s *study.Settings) {
	for _, language := range bridge.Languages {
		receive := func(v setting.Value) { s.SetInterpreter(language, v) }
		help := fmt.Sprintf("`program` that runs %s scripts (or set %s)", language.Name, language.Variable())
		groupOf(cmd, runningFlags).add(&valueFlag{name: language.Setting, receive: receive}, help)
	}
}

func addAlphaFlag(cmd *cobra.Command, s *study.Settings) {
	const help = "largest `chance` of any wrong verdict on recovery"
	groupOf(cmd, runningFlags).value(&s.Alpha, "alpha", study.DefaultAlpha, help)
}

func addVersusFlag(cmd *cobra.Command, target *setting.Value) {
	groupOf(cmd, outputFlags).value(target, "versus", "", "add paired differences from the estimator with this `label`")
}

func formatHelp(formats []string) string {
	return "`name` of the output format: " + strings.Join(formats, ", ")
}

func addFormatFlag(cmd *cobra.Command, target *string, formats []string) {
	groupOf(cmd, outputFlags).text(target, "format", doc.Table, formatHelp(formats))
}

func addPageFlag(cmd *cobra.Command, target *string) {
	const help = "write this `file`: one page with figures, claims, tables, failures and provenance"
	groupOf(cmd, outputFlags).text(target, "html", "", help)
}
