package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/study"
)

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list [ESTIMATOR...]",
		Short:   "Describe estimators, what they are told and their parameters",
		Example: "  compare list\n  compare list twostage:sigma=known ./mine.py",
		RunE:    list,
	}
	cmd.Flags().String("timeout", "2m", "longest `time` for a plugin to load")
	addInterpreterFlags(cmd.Flags())
	return cmd
}

func list(cmd *cobra.Command, names []string) error {
	flags, errFlags := specFromFlags(cmd.Flags())
	flags.Options["timeout"] = study.Value{Text: cmd.Flag("timeout").Value.String(), Origin: "--timeout"}
	c, errCatalog := newCatalog(flags)
	if err := errors.Join(errFlags, errCatalog); err != nil {
		return err
	}
	var document report.Document
	installed := report.Section{Title: "On " + catalog.PathVariable + " (compare list NAME describes one)"}
	if len(names) == 0 {
		names = c.Names()
		for _, p := range catalog.OnPath() {
			installed.Notes = append(installed.Notes, report.Note{Text: p.Name + "  " + p.File})
		}
	}
	for _, name := range names {
		spec := catalog.Parse(name)
		spec.Origin = "list"
		estimators, err := c.Resolve(cmd.Context(), []catalog.Spec{spec})
		if err != nil {
			return err
		}
		for _, e := range estimators {
			document = append(document, describe(e, name))
		}
	}
	if installed.Notes != nil {
		document = append(document, installed)
	}
	return document.Write(cmd.OutOrStdout(), report.Table)
}

func describe(e *host.Estimator, selectedBy string) report.Section {
	s := report.Section{Title: e.Label}
	add := func(text string) { s.Notes = append(s.Notes, report.Note{Text: text}) }
	if e.Label != selectedBy {
		s.Title += fmt.Sprintf(" (%s selects it too)", selectedBy)
	}
	add(e.Info.Summary)
	if len(e.ToldNames()) > 0 {
		add("told: " + report.Told(e.Estimator))
	} else {
		add("told: nothing")
	}
	for _, p := range e.Info.Parameters {
		add(strings.TrimSpace(fmt.Sprintf("parameter %s=%s  %s", p.Name, e.Values[p.Name], p.Summary)))
	}
	if e.Info.Citation != "" {
		add("source: " + e.Info.Citation)
	}
	return s
}
