package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/fitting"
	"github.com/unshuffle/unshuffle/internal/app/inspect"
	"github.com/unshuffle/unshuffle/internal/app/results"
	"github.com/unshuffle/unshuffle/internal/app/run"
	"github.com/unshuffle/unshuffle/internal/app/search"
	"github.com/unshuffle/unshuffle/internal/app/suite"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// newRootCommand joins each command's help to its function, and to the request that its words fill.
func newRootCommand(a app.App) *cobra.Command {
	var (
		plain, study run.Request
		check        run.CheckRequest
		ranking      suite.Request
		stored       results.ReportRequest
		replay       results.ReplayRequest
		threshold    search.ThresholdRequest
		table1       search.Request
		fit          fitting.Request
		list, test   inspect.Request
		fresh        inspect.NewRequest
	)
	cobra.EnableCommandSorting = false
	root := command(a, rootHelp, run.Compare, &plain, noUnknownCommand, plain.Options(defaults), doc.Formats...)
	root.Version, root.SilenceUsage, root.SilenceErrors = a.Version, true, true
	root.CompletionOptions.HiddenDefaultCmd = true
	root.SetVersionTemplate("compare (Unshuffle) {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	useGroupedHelp(root)

	plugin := pluginHelp
	plugin.Args = noUnknownCommand
	plugin.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	plugin.AddCommand(
		command(a, pluginNewHelp, inspect.New, &fresh, one(&fresh.Dir, "a folder"), fresh.Options()),
		command(a, pluginTestHelp, inspect.Test, &test, one(&test.Plugin, "a plugin"),
			test.Options(inspect.TestTimeout)),
	)
	root.AddCommand(
		command(a, runHelp, run.Compare, &study, one(&study.File, "a study file"),
			study.Options(defaults), doc.Formats...),
		command(a, suiteHelp, suite.Run, &ranking, several(&ranking.Names), ranking.Options(), doc.Formats...),
		command(a, reportHelp, results.Report, &stored, several(&stored.Folders), stored.Options()),
		command(a, replayHelp, results.Replay, &replay, several(&replay.Folders), replay.Options()),
		command(a, checkHelp, run.Check, &check, one(&check.File, "a study file"),
			check.Options(defaults), report.ClaimFormats...),
		command(a, thresholdHelp, search.Threshold, &threshold, optional(&threshold.File),
			threshold.Options(defaults), doc.Formats...),
		command(a, table1Help, search.Table1, &table1, cobra.NoArgs, table1.Options(defaults), doc.Formats...),
		command(a, fitHelp, fitting.Run, &fit, one(&fit.Source.File, "a data file"),
			fit.Options(defaults), doc.Formats...),
		submitCommand(a),
		command(a, listHelp, inspect.List, &list, several(&list.Names), list.Options(inspect.ListTimeout)),
		&plugin,
	)
	return root
}

// command calls do once the arguments and the options have filled the request. With formats, it has --format too.
func command[R any](
	a app.App, help cobra.Command, do func(context.Context, app.App, R) error,
	request *R, arguments cobra.PositionalArgs, options []setting.Option, formats ...string,
) *cobra.Command {
	var format setting.Typed[string]
	if formats != nil {
		options = append(options, app.FormatOption(&format, formats))
	}
	a.Show = func(output doc.Output) error { return output.Write(a.Stdout, a.Stderr, format.Or(doc.Table)) }
	help.Args = arguments
	help.RunE = func(cmd *cobra.Command, _ []string) error { return do(cmd.Context(), a, *request) }
	return bind(&help, options)
}

func submitCommand(a app.App) *cobra.Command {
	var r suite.SubmitRequest
	// A rerun is settled here, once, and the tasks find it in the store.
	kept := append(setting.Names(r.SlurmOptions()), "rerun")
	arguments := func(cmd *cobra.Command, args []string) error {
		r.Words = args
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			r.Words, r.More = args[:dash], args[dash:]
		}
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if !slices.Contains(kept, flag.Name) {
				r.Forwarded = append(r.Forwarded, "--"+flag.Name+"="+flag.Value.String())
			}
		})
		return nil
	}
	cmd := command(a, submitHelp, suite.Submit, &r, arguments, append(r.SlurmOptions(), r.TaskOptions(defaults)...))
	// These two are known only so that their refusal can say why.
	cmd.Flag("precision").Hidden, cmd.Flag("workers").Hidden = true, true
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		slurmsNames := map[string]string{"cpus-per-task": "cpus", "memory": "mem"}
		return pflag.NormalizedName(cmp.Or(slurmsNames[name], name))
	})
	return cmd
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

// one puts a command's only argument in its request. So do optional and several, for other counts.
func one(target *string, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("name %s, and only one: %s", what, cmd.UseLine())
		}
		*target = args[0]
		return nil
	}
}

func optional(target *string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		*target = strings.Join(args, "") // There is at most one.
		return cobra.MaximumNArgs(1)(cmd, args)
	}
}

func several(target *[]string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		*target = args
		return nil
	}
}
