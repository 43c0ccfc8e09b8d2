package main

import (
	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newListCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [ESTIMATOR...]",
		Short:   "Describe estimators, what they are told and their parameters",
		Example: "  compare list\n  compare list twostage:sigma=known ./mine.py",
	}
	var settings study.Settings
	const help = "longest `time` for a plugin to load"
	groupOf(cmd, runningFlags).value(&settings.Timeout, "timeout", app.DefaultListTimeout, help)
	addInterpreterFlags(cmd, &settings)
	cmd.RunE = func(cmd *cobra.Command, names []string) error { return a.List(cmd.Context(), names, settings) }
	return cmd
}
