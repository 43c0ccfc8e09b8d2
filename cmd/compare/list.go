package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/catalog"
	"github.com/unshuffle/unshuffle/internal/host"
	"github.com/unshuffle/unshuffle/internal/report"
)

func newListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [ESTIMATOR...]",
		Short:   "Describe estimators, what they are told and their parameters",
		Example: "  compare list\n  compare list twostage:sigma=known ./bin/mine",
		RunE: func(cmd *cobra.Command, names []string) error {
			c, err := newCatalog()
			if err != nil {
				return err
			}
			if len(names) == 0 {
				names = c.Names()
			}
			var document report.Document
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
			return document.Write(cmd.OutOrStdout(), report.Table)
		},
	}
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
		add(fmt.Sprintf("parameter %s=%s  %s", p.Name, e.Values[p.Name], p.Summary))
	}
	if e.Info.Citation != "" {
		add("source: " + e.Info.Citation)
	}
	return s
}
