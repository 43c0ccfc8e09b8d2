package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/study"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run STUDY.yaml",
		Short: "Run a study file; flags override it",
		Long: `Run a study file; flags override it. With --out, only what is missing is run.

  seed: 1
  trials: 400
  data: {n: 500, p: 0.1n, m: [15, 30], snr: {from: 1, to: 10, points: 8, scale: log}}
  estimators:
    - onestep
    - {name: twostage, params: {c: [1, 2]}}`,
		Example: "  compare run study.yaml --dry-run\n  compare run study.yaml --out results",
		Args:    oneArgument("a study file"),
	}
	comparison := addComparisonFlags(cmd)
	addAlphaFlag(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := study.Load(args[0])
		if err != nil {
			return err
		}
		return comparison.run(cmd, file)
	}
	return cmd
}

func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name %s, and only one: %s", what, cmd.UseLine())
		}
		return nil
	}
}
