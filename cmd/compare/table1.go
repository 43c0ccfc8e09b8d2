package main

import (
	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
)

func newTable1Command(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "table1",
		Short: "Measure the paper's Table 1",
		Long: `Measure Table 1 of Zhang and Li (ICML 2020): for each estimator, the SNR that it needs,
its time, and the share of moved rows that it tolerates. It takes a few minutes.`,
		Example: `  compare table1 --out table1
  compare table1 --estimators onestep,./mine.py --trials 50 --format latex`,
		Args: cobra.NoArgs,
	}
	var o app.SearchOptions
	addEstimatorsFlag(cmd, &o.Estimators, defaults.Table1)
	addRunFlags(cmd, &o.StudyOptions, app.DefaultSearchTrials)
	addSearchFlags(cmd, &o)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.Table1(cmd.Context(), o) }
	return cmd
}
