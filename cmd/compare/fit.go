package main

import (
	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newFitCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit FILE --x COLUMNS --y COLUMNS",
		Short: "Fit a regression to your own file, some of whose links may be wrong",
		Long: `Fit a regression to your own file (.csv, .xlsx or .npy), some of whose links may be wrong.
It prints each estimator's coefficients, and the estimated share of wrong links.`,
		Example: `  compare fit joined.csv --x age,dose,clinic --y 5-9 --id patient --links links.csv
  compare fit X.npy --y-file Y.npy --raw --estimators onestep --format json`,
		Args: oneArgument("a data file"),
	}
	var o app.FitOptions
	addEstimatorsFlag(cmd, &o.Estimators, defaults.File)
	file := groupOf(cmd, fileFlags)
	for _, key := range o.Reading.Keys() {
		addReadingFlag(cmd, key, func(v setting.Value) { *key.Value = v })
	}
	file.text(&o.YFile, "y-file", "",
		"take the responses from this `file`, row by row; --x and --y then default to all columns")
	file.text(&o.ID, "id", "", "the `column` that names the rows in --links")

	running := groupOf(cmd, runningFlags)
	running.value(&o.Bootstrap, "bootstrap", app.DefaultBootstrap,
		"`number` of resamples behind mixture's intervals; 0 for none")
	running.value(&o.Seed, "seed", study.DefaultSeed, "the `number` that decides the resamples")
	addWorkerFlags(cmd, &o.Settings)
	addInterpreterFlags(cmd, &o.Settings)

	groupOf(cmd, outputFlags).value(&o.Links, "links", "",
		"write each row's probability of being right, and any partner, to this CSV `file`")
	addFormatFlag(cmd, &o.Format, doc.Formats)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Reading.File.Text = args[0]
		return a.Fit(cmd.Context(), o)
	}
	return cmd
}
