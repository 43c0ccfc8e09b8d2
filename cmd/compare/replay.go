package main

import (
	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
)

func newReplayCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [RESULTS...] --estimator LABEL --trial N",
		Short: "Run one trial again, showing the plugin's output",
		Long: `Run one trial again, showing the plugin's output. It stores nothing.

Give enough flags to single out one stored cell. Without RESULTS, the flags describe the cell.
Without --estimator, --export only writes the trial's data.`,
		Example: `  compare replay results --estimator ./mine.py --snr 2 --trial 17
  compare replay results --snr 2 --trial 17 --export trial17`,
	}
	var o app.ReplayOptions
	flags := groupOf(cmd, mainFlags)
	flags.text(&o.Estimator, "estimator", "", "`label` of the estimator")
	flags.value(&o.Trial, "trial", "", "`number` of the trial, from 0")
	flags.text(&o.Plugin, "plugin", "", "`path` of the stored estimator's plugin, if it has moved")
	o.Data = addFilterFlags(cmd, &o.Seed)
	addGridReadingFlags(cmd, o.Data)
	running := groupOf(cmd, runningFlags)
	running.value(&o.Timeout, "timeout", "", "longest `time` for the fit (default: as stored)")
	running.value(&o.Threads, "threads", "", "`number` of threads (default: as stored)")
	addMetricsFlag(cmd, &o.Metrics)
	addInterpreterFlags(cmd, &o.Settings)
	groupOf(cmd, outputFlags).text(&o.Export, "export", "",
		"write the data and the truth to this `folder`, as CSV and .npy")
	cmd.RunE = func(cmd *cobra.Command, folders []string) error {
		o.Folders = folders
		return a.Replay(cmd.Context(), o)
	}
	return cmd
}
