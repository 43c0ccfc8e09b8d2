package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
	"github.com/unshuffle/unshuffle/internal/study"
)

const thresholdTrials = "200"

func newThresholdCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "threshold --vary snr|h",
		Short: "Find where recovery crosses a target",
		Long: `Find the least SNR, or the largest h, at which recovery reaches a target.
It searches SNR from 0.01 to 1e15 and h from 2 to n, and assumes that recovery is monotone.`,
		Example: "  compare threshold --vary snr --m 15,30\n  compare threshold --vary h --snr 10 --target 0.5 --estimators onestep,mixture",
		Args:    cobra.NoArgs,
		RunE:    findThresholds,
	}
	cmd.Flags().String("vary", "", "the `parameter` to search: snr or h")
	addStudyFlags(cmd.Flags())
	addSearchFlags(cmd)
	return cmd
}

func addSearchFlags(cmd *cobra.Command) {
	cmd.Flags().String("target", "0.9", "the `rate` of exact recovery to reach")
	addFormatFlag(cmd.Flags(), report.Formats)
	trials := cmd.Flag("trials")
	trials.DefValue = thresholdTrials
	trials.Usage = "datasets at each point: a `number`"
}

func findThresholds(cmd *cobra.Command, _ []string) error {
	vary := cmd.Flag("vary").Value.String()
	placeholder, ok := map[string]string{threshold.SNR: "1", threshold.H: "0"}[vary]
	if !ok {
		return errors.New("give --vary snr or --vary h")
	}
	if cmd.Flags().Changed(vary) {
		return fmt.Errorf("--%s is what --vary searches; leave it out", vary)
	}
	if vary == threshold.SNR && cmd.Flags().Changed("data") {
		return errors.New("--vary snr: a data file has the noise that it has; vary h")
	}
	b, result, err := newSearch(cmd, study.Spec{Grids: []study.Grid{{vary: study.List("--vary", placeholder)}}})
	if err != nil {
		return err
	}
	for _, cell := range b.Cells {
		for _, e := range b.estimators {
			result.Searches = append(result.Searches, &threshold.Search{Estimator: e.Estimator, Cell: cell, Axis: vary})
		}
	}
	if err := b.begin(true); err != nil {
		return err
	}
	if err := b.end(b.search(cmd.Context(), result)); err != nil {
		return err
	}
	return writeThresholds(cmd, result)
}

func newSearch(cmd *cobra.Command, spec study.Spec) (b *bench, result report.Thresholds, err error) {
	target := study.Value{Text: cmd.Flag("target").Value.String(), Origin: "--target"}
	result.Target = target.Float()
	if !(result.Target > 0 && result.Target < 1) {
		return nil, result, target.Errorf("use a share strictly between 0 and 1, such as 0.9")
	}
	if err := report.CheckFormat(cmd.Flag("format").Value.String(), report.Formats); err != nil {
		return nil, result, err
	}
	spec.Options = map[string]study.Value{"trials": {Text: thresholdTrials, Origin: "the default trials"}}
	b, err = newBench(cmd, spec)
	if err == nil {
		result.Trials = b.Trials
		result.Seed = b.Seed
		b.searching = true
	}
	return b, result, err
}

func (b *bench) search(ctx context.Context, result report.Thresholds) error {
	return threshold.Find(result.Searches, result.Target, b.Trials, func(needs []threshold.Need, done float64) ([]record.Series, error) {
		b.display.Overall(done)
		requests := make([]runner.Request, len(needs))
		for i, need := range needs {
			requests[i] = runner.Request{Cell: need.Cell, Estimators: []*host.Estimator{b.labelled(need.Label)}, Trials: need.Trials}
		}
		return b.runner.Run(ctx, requests)
	})
}

func writeThresholds(cmd *cobra.Command, result report.Thresholds) error {
	if err := result.Write(cmd.OutOrStdout(), cmd.ErrOrStderr(), cmd.Flag("format").Value.String()); err != nil {
		return err
	}
	return failedEveryTrial(result.AlwaysFailed())
}

func failedEveryTrial(labels []string) error {
	if len(labels) == 0 {
		return nil
	}
	return exitError{exitFailed, strings.Join(labels, ", ") + " failed every trial"}
}
