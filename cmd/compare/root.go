package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "compare",
		Short: "Compare estimators for shuffled linear regression",
		Long: `Compare estimators for shuffled linear regression, Y = ΠXB + W with Π unknown.

Each estimator runs in a process of its own, and all get the same datasets.
Comma lists make a grid, with a block of results for each cell.`,
		Example: `  compare --estimators onestep,oracle
  compare --n 1000 --p 0.1n --m 15,30 --snr 2,5,inf --trials 400
  compare --estimators altmin:iterations=5,twostage:sigma=known --format csv
  compare --estimators onestep,./mine.py,./mine.R,./bin/mine
  compare --data linked.csv --x age,dose --y 5-9 --h 0.3n`,
		Version:           version(),
		Args:              noUnknownCommand,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetVersionTemplate("compare (Unshuffle) {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	comparison := addComparisonFlags(root)
	root.RunE = func(cmd *cobra.Command, _ []string) error { return comparison.run(cmd, study.Spec{}) }
	root.AddCommand(
		newRunCommand(), newReportCommand(), newReplayCommand(), newCheckCommand(),
		newThresholdCommand(), newTable1Command(), newFitCommand(), newSubmitCommand(), newListCommand(), newPluginCommand(),
	)
	return root
}

func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	return suggest.Unknown("command", args[0], names)
}
