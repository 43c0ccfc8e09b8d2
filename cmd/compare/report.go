package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/export"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RESULTS...",
		Short: "Print and draw stored results; runs no estimator",
		Example: `  compare report results --versus onestep
  compare report laptop cluster --estimators onestep,oracle --snr 2,3 --format markdown
  compare report results --records > records.csv
  compare report results --figure recovery.pdf --against snr --lines m --log x
  compare report results --figure phase.png --plot phase --against snr,m
  compare report results --html report.html`,
		RunE: reportStored,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(&listFlag{}, "estimators", "only these labels or names")
	addFilterFlags(flags)
	flags.String("cpu", "", "only records from a CPU whose name has this `text`")
	addVersusFlag(flags)
	flags.Bool("all-versions", false, "also show plugins as they were before an edit")
	flags.Bool("records", false, "write one row for each record, as csv or json")
	addFormatFlag(flags, report.Formats)
	addPageFlag(flags)
	addFigureFlags(flags)
	return cmd
}

func reportStored(cmd *cobra.Command, dirs []string) error {
	if len(dirs) == 0 {
		return errors.New("name at least one results folder: " + cmd.UseLine())
	}
	filter, err := newFilter(cmd.Flags())
	if err != nil {
		return err
	}
	format := cmd.Flag("format").Value.String()
	page := filter.Options["html"].Text
	asked, errFlags := figureFromFlags(filter.Options)
	figures, errFigures := checkFigures(asked)
	if err := cmp.Or(report.CheckFormat(format, report.Formats), errFlags, errFigures, checkOutput("--html", page)); err != nil {
		return err
	}
	results, err := readResults(dirs)
	if err != nil {
		return err
	}
	series, outdated := results.Series(filter.Options["all-versions"].Text == "true")
	series, err = filter.require(series)
	if err != nil {
		return err
	}
	notes := append(outdatedNotes(filter.apply(outdated)), packageNotes(results, series)...)
	if filter.Options["records"].Text == "true" {
		if figures != nil || page != "" {
			return errors.New("--records goes with neither --figure nor --html")
		}
		for _, note := range notes {
			fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(note))
		}
		return writeRecords(cmd, format, series)
	}
	versus := filter.Options["versus"]
	if err := checkVersus(versus, labelsOf(series)); err != nil {
		return err
	}
	result := summary.Summarize(series, summary.Options{Versus: versus.Text, Replay: func(s record.Series, trial int) string {
		return replayCommand(dirs, s.Label, s.Source, trial)
	}})
	result.Notes = slices.Concat(result.Notes, notes, missingNotes(series))
	if err := drawFigures(figures, result, cmd.ErrOrStderr()); err != nil {
		return err
	}
	if err := writePage(page, results, series, result, figures); err != nil || (figures != nil || page != "") && !cmd.Flags().Changed("format") {
		return err
	}
	return report.Write(cmd.OutOrStdout(), cmd.ErrOrStderr(), format, result)
}

func readResults(dirs []string) (*store.Results, error) {
	for _, dir := range dirs {
		if err := store.CheckFolder(dir); err != nil {
			return nil, err
		}
	}
	return store.Read(dirs...)
}

func writeRecords(cmd *cobra.Command, format string, series []record.Series) error {
	switch {
	case format == report.JSON:
		return export.RecordsJSON(cmd.OutOrStdout(), series)
	case format == report.CSV || !cmd.Flags().Changed("format"):
		return export.RecordsCSV(cmd.OutOrStdout(), series)
	default:
		return fmt.Errorf("--records writes csv or json, not %s", format)
	}
}

func outdatedNotes(outdated []record.Series) (notes []string) {
	for _, label := range labelsOf(outdated) {
		var fingerprints []string
		count := 0
		for _, s := range outdated {
			if s.Label != label {
				continue
			}
			count += len(s.Outcomes)
			if !slices.Contains(fingerprints, s.Fingerprint) {
				fingerprints = append(fingerprints, s.Fingerprint)
			}
		}
		notes = append(notes, fmt.Sprintf("%s: left out %s of earlier versions (%s); --all-versions shows them",
			label, report.Count(count, "record"), strings.Join(fingerprints, ", ")))
	}
	return notes
}

func packageNotes(results *store.Results, series []record.Series) (notes []string) {
	for _, label := range labelsOf(series) {
		s := series[slices.IndexFunc(series, func(s record.Series) bool { return s.Label == label })]
		if mixed := lineage.MixedPackages(results.Version(s.Identity)); mixed != "" {
			notes = append(notes, fmt.Sprintf("%s: its records were made with different versions of a package (%s)", label, mixed))
		}
	}
	return notes
}

func missingNotes(series []record.Series) []string {
	var stored, missing int
	for _, s := range series {
		stored = stored + len(s.Outcomes)
		missing = missing + s.Missing
	}
	if missing == 0 {
		return nil
	}
	return []string{fmt.Sprintf("In all, %d of %d records are missing; running or submitting the study again does only those.", missing, stored+missing)}
}
