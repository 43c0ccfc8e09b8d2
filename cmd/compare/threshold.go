package main

import (
	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

func newThresholdCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "threshold --vary snr|h",
		Short: "Find where recovery crosses a target",
		Long: `Find the least SNR, or the largest h, at which recovery reaches a target.
It searches SNR from 0.01 to 1e15 and h from 2 to n, and assumes that recovery is monotone.`,
		Example: `  compare threshold --vary snr --m 15,30
  compare threshold --vary h --snr 10 --target 0.5 --estimators onestep,mixture`,
		Args: cobra.NoArgs,
	}
	var o app.SearchOptions
	groupOf(cmd, mainFlags).text(&o.Vary, "vary", "", "the `parameter` to search: snr or h")
	addStudyFlags(cmd, &o.StudyOptions, app.DefaultSearchTrials)
	addSearchFlags(cmd, &o)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.Threshold(cmd.Context(), o) }
	return cmd
}

func addSearchFlags(cmd *cobra.Command, o *app.SearchOptions) {
	groupOf(cmd, mainFlags).value(&o.Target, "target", app.DefaultTarget, "the `rate` of exact recovery to reach")
	addFormatFlag(cmd, &o.Format, doc.Formats)
	cmd.Flag("trials").Usage = "datasets at each point: a `number`"
}
