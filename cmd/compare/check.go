package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/analysis/claims"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newCheckCommand() *cobra.Command {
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
		RunE:    check,
	}
	flags := cmd.Flags()
	addStudyFlags(flags)
	addAlphaFlag(flags)
	flags.String("baseline", "", "`folder` of stored results, for claims on the baseline")
	flags.String("junit", "", "also write the verdicts to this `file` as JUnit XML")
	addFormatFlag(flags, report.ClaimFormats)
	return cmd
}

func check(cmd *cobra.Command, args []string) error {
	format := cmd.Flag("format").Value.String()
	junit := cmd.Flag("junit").Value.String()
	if err := report.CheckFormat(format, report.ClaimFormats); err != nil {
		return err
	}
	file, err := study.Load(args[0])
	if err != nil {
		return err
	}
	if len(file.Claims) == 0 {
		return fmt.Errorf("%s has no claims; compare check --help shows some", args[0])
	}
	b, err := newBench(cmd, file)
	if err != nil {
		return err
	}
	if err := checkOutput("--junit", junit, b.inputs()...); err != nil {
		return err
	}
	plan, err := b.planClaims()
	if err != nil {
		return err
	}
	if err := b.begin(true); err != nil {
		return err
	}
	err = b.end(plan.Run(b.claimSource(cmd.Context())))
	if err != nil && cmd.Context().Err() == nil {
		return err
	}
	err = errors.Join(err,
		report.WriteClaims(cmd.OutOrStdout(), format, plan),
		writeOutput(junit, func(out io.Writer) error { return report.WriteJUnit(out, filepath.Base(args[0]), plan) }))
	switch failed, undecided := plan.Count(claims.Fails), plan.Count(claims.Undecided); {
	case err != nil:
		return err
	case failed > 0:
		return exitError{exitFailed, report.Count(failed, "claim") + " failed"}
	case undecided > 0:
		return exitError{exitUndecided, report.Count(undecided, "claim") + " undecided"}
	}
	return nil
}

func (b *bench) planClaims() (*claims.Plan, error) {
	plan, err := planOf(b.provenance(true), b.spec)
	if err != nil {
		return nil, err
	}
	baseline, err := b.readBaseline()
	if err != nil {
		return nil, err
	}
	return plan, plan.UseBaseline(baseline)
}

// readBaseline returns nil if there is none.
func (b *bench) readBaseline() ([]record.Series, error) {
	dir, ok := b.spec.Options["baseline"]
	if !ok {
		return nil, nil
	}
	if sameFile(dir.Text, b.out) {
		return nil, dir.Errorf("--out would add to it, and the next check would compare the estimator with itself; use two folders")
	}
	if err := store.CheckFolder(dir.Text); err != nil {
		return nil, err
	}
	results, err := store.ReadRenaming(b.Files.Renamed(), dir.Text)
	if err != nil {
		return nil, err
	}
	baseline, _ := results.Series(false)
	if baseline == nil {
		return nil, dir.Errorf("it holds no records")
	}
	return baseline, nil
}

func (b *bench) claimSource(ctx context.Context) claims.Source {
	return func(needs []claims.Need) ([]record.Series, error) {
		requests := make([]runner.Request, len(needs))
		for i, need := range needs {
			requests[i] = runner.Request{Cell: need.Cell, Estimators: []*host.Estimator{b.labelled(need.Label)}, Trials: need.Trials}
		}
		return b.runner.Run(ctx, requests)
	}
}
