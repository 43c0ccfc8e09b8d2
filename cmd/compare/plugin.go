package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/conformance"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/scaffold"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newPluginCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugin",
		Short: "Start an estimator of your own, or check one",
		Args:  noUnknownCommand,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newScaffoldCommand(), newPluginTestCommand())
	return cmd
}

func newScaffoldCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "new --lang go|python|r DIR",
		Short:   "Write a working estimator, with a study file and a test",
		Example: "  compare plugin new --lang python mine",
		Args:    oneArgument("a folder"),
	}
	language := cmd.Flags().String("lang", "", "`language`: "+strings.Join(scaffold.Languages, ", "))
	checkout := cmd.Flags().String("checkout", "", "`folder` of Unshuffle's source, for Go (default: where compare was built)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		steps, err := scaffold.New(strings.ToLower(*language), args[0], *checkout)
		if err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote an estimator, a test and a study. Try them:\n\n  cd %s\n  %s\n", shellquote.Join(args[0]), strings.Join(steps, "\n  "))
		}
		return err
	}
	return cmd
}

func newPluginTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "test PATH",
		Short:   "Check a plugin against the contract; accuracy is not judged",
		Example: "  compare plugin test ./mine.py\n  compare plugin test ./bin/mine:rounds=5",
		Args:    oneArgument("a plugin"),
		RunE:    testPlugin,
	}
	cmd.Flags().String("timeout", "30s", "longest `time` for one fit")
	addInterpreterFlags(cmd.Flags())
	return cmd
}

func testPlugin(cmd *cobra.Command, args []string) error {
	flags, err := specFromFlags(cmd.Flags())
	if err != nil {
		return err
	}
	named := catalog.Parse(args[0])
	if stat, err := os.Stat(named.Plugin); err == nil && !stat.IsDir() && !strings.Contains(named.Plugin, "/") {
		named.Plugin = "./" + named.Plugin
	}
	named.Origin = "plugin test"
	timeout := study.Value{Text: cmd.Flag("timeout").Value.String(), Origin: "--timeout"}
	spec := study.Spec{Estimators: []catalog.Spec{named}, Options: map[string]study.Value{"timeout": timeout}}.Override(flags)
	settings, err := spec.Resolve()
	if err != nil {
		return err
	}
	estimators, err := resolveEstimators(cmd.Context(), spec)
	if errors.As(err, new(*host.Failure)) {
		return errors.Join(exitError{exitFailed, err.Error()}, err)
	} else if err != nil {
		return err
	}
	var document report.Document
	var failing []string
	for _, e := range estimators {
		findings, err := conformance.Check(cmd.Context(), e, host.Options{Timeout: settings.Timeout})
		if err != nil {
			return err
		}
		document = append(document, report.Findings(e.Label, findings, func(f conformance.Finding) string {
			return replayCommand(nil, e.Spec, record.Source{Seed: conformance.Seed, Cell: f.Cell}, 0, givenFlags(flags, replayedOptions)...)
		}))
		if slices.ContainsFunc(findings, func(f conformance.Finding) bool { return f.Verdict == conformance.Failed }) {
			failing = append(failing, e.Label)
		}
	}
	if err := document.Write(cmd.OutOrStdout(), report.Table); err != nil || failing == nil {
		return err
	}
	return exitError{exitFailed, strings.Join(failing, ", ") + " failed the plugin test"}
}
