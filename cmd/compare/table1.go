package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/study"
)

const table1Estimators = "ml,admm,twostage,onestep,altmin,mixture,oracle,oracle-map"

func newTable1Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "table1",
		Short: "Measure the paper's Table 1",
		Long: `Measure Table 1 of Zhang and Li (ICML 2020): for each estimator, the SNR that it needs,
its time, and the share of moved rows that it tolerates. It takes a few minutes.`,
		Example: "  compare table1 --out table1\n  compare table1 --estimators onestep,./mine.py --trials 50 --format latex",
		Args:    cobra.NoArgs,
		RunE:    table1,
	}
	addEstimatorsFlag(cmd.Flags(), table1Estimators)
	addRunFlags(cmd.Flags())
	addSearchFlags(cmd)
	return cmd
}

func table1(cmd *cobra.Command, _ []string) (err error) {
	var spec study.Spec
	spec.Estimators, err = parseEstimators(table1Estimators)
	if err != nil {
		return err
	}
	for _, column := range [][3]string{{"1", "1", "inf"}, {"1", "2", "inf"}, {"20", "50", "10"}} {
		grid := study.Grid{}
		for axis, text := range map[string]string{"n": "500", "h": "0.25n", "m": column[0], "p": column[1], "snr": column[2]} {
			grid[axis] = study.List("table1", text)
		}
		spec.Grids = append(spec.Grids, grid)
	}
	b, result, err := newSearch(cmd, spec)
	if err != nil {
		return err
	}
	for _, e := range b.estimators {
		for _, cell := range b.Cells {
			for _, axis := range []string{threshold.SNR, threshold.H} {
				result.Searches = append(result.Searches, &threshold.Search{Estimator: e.Estimator, Cell: cell, Axis: axis})
			}
		}
	}
	if !slices.ContainsFunc(b.estimators, func(e *host.Estimator) bool { return e.Name == summary.Yardstick && e.Told.B }) {
		yardstick, err := resolveEstimators(cmd.Context(), study.Spec{Estimators: []catalog.Spec{catalog.Parse(summary.Yardstick)}})
		if err != nil {
			return err
		}
		b.estimators = append(b.estimators, yardstick...)
	}
	if err := b.begin(true); err != nil {
		return err
	}
	b.display.Overall(0)
	timed, err := b.runner.Run(cmd.Context(), b.requests())
	if err == nil {
		err = b.search(cmd.Context(), result)
	}
	if err := b.end(err); err != nil {
		return err
	}
	result.Times = summary.Summarize(timed, summary.Options{})
	return writeThresholds(cmd, result)
}
