package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The headings under which --help lists flags, in this order.
const (
	mainFlags    = "Flags"
	dataFlags    = "Data"
	fileFlags    = "Your own file"
	runningFlags = "Running"
	outputFlags  = "Output"
)

const groupAnnotation = "group"

func useGroupedHelp(root *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	const plain = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), plain, "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(flags *pflag.FlagSet) string {
	var sections []string
	for _, group := range []string{mainFlags, dataFlags, fileFlags, runningFlags, outputFlags} {
		members := pflag.NewFlagSet(group, pflag.ContinueOnError)
		members.SortFlags = false
		flags.VisitAll(func(flag *pflag.Flag) {
			// Cobra's own flags have no group.
			if cmp.Or(strings.Join(flag.Annotations[groupAnnotation], ""), mainFlags) == group {
				members.AddFlag(flag)
			}
		})
		if members.HasAvailableFlags() {
			sections = append(sections, group+":\n"+strings.TrimRight(members.FlagUsages(), "\n"))
		}
	}
	return strings.Join(sections, "\n\n")
}
