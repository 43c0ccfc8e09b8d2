package main

import (
	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newCheckCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check STUDY.yaml",
		Short: "Test a study file's claims",
		Long: `Test a study file's claims, drawing trials until each is decided or trials is reached.
The exit status is 0 if all hold, 1 if one fails, and otherwise 3.

  trials: 400
  data: {m: 30, snr: [2, 10]}
  estimators: [onestep, altmin]
  claims:
    - {estimator: onestep, metric: recovery, where: {snr: 10}, at_least: 0.9}
    - {estimator: onestep, metric: recovery, rises_with: snr}
    - {estimator: altmin, metric: recovery, no_worse_than: onestep, margin: 0.05}`,
		Example: "  compare check study.yaml\n  compare check study.yaml --baseline released --junit claims.xml",
		Args:    oneArgument("a study file"),
	}
	var o app.CheckOptions
	addStudyFlags(cmd, &o.StudyOptions, study.DefaultTrials)
	addAlphaFlag(cmd, &o.Settings)
	groupOf(cmd, mainFlags).value(&o.Baseline, "baseline", "", "`folder` of stored results, for claims on the baseline")
	groupOf(cmd, outputFlags).text(&o.JUnit, "junit", "", "also write the verdicts to this `file` as JUnit XML")
	addFormatFlag(cmd, &o.Format, report.ClaimFormats)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.File = args[0]
		return a.Check(cmd.Context(), o)
	}
	return cmd
}
