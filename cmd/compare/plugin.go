package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/plugin/scaffold"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newPluginCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugin",
		Short: "Start a plugin of your own, or check one",
		Args:  noUnknownCommand,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newScaffoldCommand(a), newPluginTestCommand(a))
	return cmd
}

func newScaffoldCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "new --lang go|python|r|octave DIR",
		Short:   "Write a working estimator, generator or metric, with a study file",
		Example: "  compare plugin new --lang python mine",
		Args:    oneArgument("a folder"),
	}
	var kind, language, checkout string
	flags := groupOf(cmd, mainFlags)
	flags.text(&language, "lang", "", "`language`: "+strings.Join(scaffold.Languages, ", "))
	flags.text(&kind, "kind", scaffold.Kinds[0], "`kind` of plugin: "+strings.Join(scaffold.Kinds, ", "))
	flags.text(&checkout, "checkout", "", "`folder` of Unshuffle's source, for Go (default: where compare was built)")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return a.NewPlugin(kind, language, args[0], checkout) }
	return cmd
}

func newPluginTestCommand(a app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "test PATH",
		Short:   "Check a plugin against the contract; accuracy is not judged",
		Example: "  compare plugin test ./mine.py\n  compare plugin test ./bin/mine:rounds=5",
		Args:    oneArgument("a plugin"),
	}
	var settings study.Settings
	const help = "longest `time` for one fit"
	groupOf(cmd, runningFlags).value(&settings.Timeout, "timeout", app.DefaultTestTimeout, help)
	addInterpreterFlags(cmd, &settings)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.TestPlugin(cmd.Context(), args[0], settings) }
	return cmd
}
