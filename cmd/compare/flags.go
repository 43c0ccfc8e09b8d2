package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// optionFlag gathers what the user wrote for an option. A repeated list flag adds to its list.
type optionFlag struct {
	setting.Option
	text  string
	given bool
}

func (f *optionFlag) Set(text string) error {
	if f.Form == setting.Several && f.given {
		text = f.text + "," + text
	}
	f.text, f.given = text, true
	return nil
}

func (f *optionFlag) String() string { return f.text }

func (f *optionFlag) Type() string {
	return map[setting.Form]string{setting.Single: "string", setting.Several: "list", setting.Switch: "bool"}[f.Form]
}

// bind gives a command a flag for each option. Those that were given are parsed before it runs.
func bind(cmd *cobra.Command, options []setting.Option) *cobra.Command {
	cmd.Flags().SortFlags = false
	for _, option := range options {
		name := strings.ReplaceAll(option.Name, "_", "-")
		flag := cmd.Flags().VarPF(&optionFlag{Option: option, text: option.Default}, name, "", option.Help)
		if option.Form == setting.Switch {
			flag.NoOptDefVal = "true"
		}
	}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) (err error) {
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if own, ok := flag.Value.(*optionFlag); ok {
				err = cmp.Or(err, own.Option.Set(setting.Value{Text: own.text, Origin: "--" + flag.Name}))
			}
		})
		return err
	}
	return cmd
}

func useGroupedHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	const plain = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), plain, "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(flags *pflag.FlagSet) string {
	var sections []string
	for _, group := range []string{
		setting.MainGroup, setting.DataGroup, setting.FileGroup, setting.RunningGroup, setting.OutputGroup,
	} {
		members := pflag.NewFlagSet(group, pflag.ContinueOnError)
		members.SortFlags = false
		flags.VisitAll(func(flag *pflag.Flag) {
			own, _ := flag.Value.(*optionFlag) // Cobra's own flags have no group.
			if cmp.Or(cmp.Or(own, &optionFlag{}).Group, setting.MainGroup) == group {
				members.AddFlag(flag)
			}
		})
		if members.HasAvailableFlags() {
			sections = append(sections, group+":\n"+strings.TrimRight(members.FlagUsages(), "\n"))
		}
	}
	return strings.Join(sections, "\n\n")
}
