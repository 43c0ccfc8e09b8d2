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

// commands joins each command's help, its request's options and its function.
type commands struct {
	app.App
	// format is that of whichever command runs.
	format setting.Typed[string]
}

func newRootCommand(a app.App) *cobra.Command {
	c := &commands{App: a}
	c.Show = func(output doc.Output) error { return output.Write(a.Stdout, a.Stderr, c.format.Or(doc.Table)) }
	cobra.EnableCommandSorting = false
	root := c.compare(rootHelp, noUnknownCommand)
	root.Version, root.SilenceUsage, root.SilenceErrors = a.Version, true, true
	root.CompletionOptions.HiddenDefaultCmd = true
	root.SetVersionTemplate("compare (Unshuffle) {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	useGroupedHelp(root)
	root.AddCommand(
		c.compare(runHelp, oneArgument("a study file")), c.suite(), c.report(), c.replay(), c.check(), c.threshold(),
		c.table1(), c.fit(), c.submit(), c.list(), c.plugin(),
	)
	return root
}

func newCommand(
	help cobra.Command, args cobra.PositionalArgs, options []setting.Option, do func(context.Context, []string) error,
) *cobra.Command {
	help.Args = args
	help.RunE = func(cmd *cobra.Command, args []string) error { return do(cmd.Context(), args) }
	return bind(&help, options)
}

// formatted adds the choice of a format.
func (c *commands) formatted(options []setting.Option, formats []string) []setting.Option {
	return append(options, app.FormatOption(&c.format, formats))
}

func (c *commands) compare(help cobra.Command, args cobra.PositionalArgs) *cobra.Command {
	var r run.Request
	options := c.formatted(r.Options(c.Defaults), doc.Formats)
	return newCommand(help, args, options, func(ctx context.Context, args []string) error {
		r.File = strings.Join(args, "") // There is at most one.
		return run.Compare(ctx, c.App, r)
	})
}

func (c *commands) check() *cobra.Command {
	var r run.CheckRequest
	options := c.formatted(r.Options(c.Defaults), report.ClaimFormats)
	return newCommand(checkHelp, oneArgument("a study file"), options, func(ctx context.Context, args []string) error {
		r.File = args[0]
		return run.Check(ctx, c.App, r)
	})
}

func (c *commands) suite() *cobra.Command {
	r := suite.Request{SetUps: setUps}
	options := c.formatted(r.Options(), doc.Formats)
	return newCommand(suiteHelp, nil, options, func(ctx context.Context, names []string) error {
		r.Names = names
		return suite.Run(ctx, c.App, r)
	})
}

func (c *commands) report() *cobra.Command {
	var r results.ReportRequest
	return newCommand(reportHelp, nil, r.Options(), func(_ context.Context, folders []string) error {
		r.Folders = folders
		return results.Report(c.App, r)
	})
}

func (c *commands) replay() *cobra.Command {
	var r results.ReplayRequest
	return newCommand(replayHelp, nil, r.Options(), func(ctx context.Context, folders []string) error {
		r.Folders = folders
		return results.Replay(ctx, c.App, r)
	})
}

func (c *commands) threshold() *cobra.Command {
	var r search.ThresholdRequest
	options := c.formatted(r.Options(c.Defaults), doc.Formats)
	return newCommand(thresholdHelp, cobra.MaximumNArgs(1), options, func(ctx context.Context, args []string) error {
		r.File = strings.Join(args, "") // There is at most one.
		return search.Threshold(ctx, c.App, r)
	})
}

func (c *commands) table1() *cobra.Command {
	var r search.Request
	options := c.formatted(r.Options(c.Defaults), doc.Formats)
	return newCommand(table1Help, cobra.NoArgs, options, func(ctx context.Context, _ []string) error {
		return search.Table1(ctx, c.App, r)
	})
}

func (c *commands) fit() *cobra.Command {
	var r fitting.Request
	options := c.formatted(r.Options(c.Defaults), doc.Formats)
	return newCommand(fitHelp, oneArgument("a data file"), options, func(ctx context.Context, args []string) error {
		r.Source.File = args[0]
		return fitting.Run(ctx, c.App, r)
	})
}

func (c *commands) submit() (cmd *cobra.Command) {
	r := suite.SubmitRequest{Request: suite.Request{SetUps: setUps}}
	// A rerun is settled here, once, and the tasks find it in the store.
	kept := append(setting.Names(r.SlurmOptions()), "rerun")
	options := append(r.SlurmOptions(), r.TaskOptions(c.Defaults)...)
	cmd = newCommand(submitHelp, nil, options, func(ctx context.Context, args []string) error {
		r.Words = args
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			r.Words, r.More = args[:dash], args[dash:]
		}
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if !slices.Contains(kept, flag.Name) {
				r.Forwarded = append(r.Forwarded, "--"+flag.Name+"="+flag.Value.String())
			}
		})
		return suite.Submit(ctx, c.App, r)
	})
	// These two are known only so that their refusal can say why.
	cmd.Flag("precision").Hidden, cmd.Flag("workers").Hidden = true, true
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		slurmsNames := map[string]string{"cpus-per-task": "cpus", "memory": "mem"}
		return pflag.NormalizedName(cmp.Or(slurmsNames[name], name))
	})
	return cmd
}

func (c *commands) list() *cobra.Command {
	var r inspect.Request
	return newCommand(listHelp, nil, r.Options(inspect.ListTimeout), func(ctx context.Context, names []string) error {
		r.Names = names
		return inspect.List(ctx, c.App, r)
	})
}

func (c *commands) plugin() *cobra.Command {
	group := pluginHelp
	group.Args = noUnknownCommand
	group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	var fresh inspect.NewRequest
	write := func(_ context.Context, args []string) error {
		fresh.Dir = args[0]
		return inspect.New(c.App, fresh)
	}
	var tested inspect.Request
	test := func(ctx context.Context, names []string) error {
		tested.Names = names
		return inspect.Test(ctx, c.App, tested)
	}
	group.AddCommand(
		newCommand(pluginNewHelp, oneArgument("a folder"), fresh.Options(), write),
		newCommand(pluginTestHelp, oneArgument("a plugin"), tested.Options(inspect.TestTimeout), test),
	)
	return &group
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

func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return fmt.Errorf("name %s, and only one: %s", what, cmd.UseLine())
		}
		return nil
	}
}
