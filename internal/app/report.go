package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/export"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// ReportOptions are those of compare report.
type ReportOptions struct {
	Folders []string
	Filter
	Versus, Metrics setting.Value
	AllVersions     bool
	// Records asks for a row for each record, in place of a summary.
	Records bool
	// Format is unset for the usual one: a table, CSV for records, or nothing beside a figure or a page.
	Format setting.Value
	HTML   string
	View   View
	// Figure takes its metric from the view.
	Figure study.Figure
}

// Report writes stored results, and fits nothing.
func (a App) Report(o ReportOptions) error {
	o.Figure.Metric = o.View.Metric
	filter, err := a.newSelection(o.Filter)
	if err := cmp.Or(err, o.check()); err != nil {
		return err
	}
	results, err := readResults(o.Folders)
	if err != nil {
		return err
	}
	all, outdated := results.Series(o.AllVersions)
	series, err := filter.require(all)
	if err != nil {
		return err
	}
	if err := addReportMetrics(series, o.Metrics, o.Figure); err != nil {
		return err
	}
	notes := append(outdatedNotes(results, filter.apply(outdated)), packageNotes(results, series)...)
	if labels := results.OutdatedScorers(); labels != nil && !o.AllVersions {
		const note = "left out the scores of earlier versions of %s; --all-versions shows them"
		notes = append(notes, fmt.Sprintf(note, strings.Join(labels, ", ")))
	}
	if o.Records {
		for _, note := range notes {
			a.sayf("%s", note)
		}
		return a.writeRecords(o.Format.Or("format", doc.CSV).Text, series)
	}
	return a.writeSummary(o, results, series, notes)
}

func (o ReportOptions) check() error {
	f := o.Figure
	switch {
	case len(o.Folders) == 0:
		return errors.New("name at least one results folder: compare report RESULTS... [flags]")
	case f.Metric.IsSet() && !f.File.IsSet() && !o.View.By.IsSet():
		return f.Metric.Errorf("this describes a figure; name its file with --figure, or ask for a table with --by")
	case o.Records && cmp.Or(o.View.By, o.View.Summary).IsSet():
		return errors.New("--records summarises nothing, so it goes with neither --by nor --summary")
	case o.Records && (f.File.IsSet() || o.HTML != ""):
		return errors.New("--records goes with neither --figure nor --html")
	}
	errFormat := doc.CheckFormat(o.Format.Or("format", doc.Table).Text, doc.Formats)
	return cmp.Or(checkNamed(f), o.View.check(o.Versus), errFormat)
}

func (a App) writeSummary(o ReportOptions, results *store.Results, series []record.Series, notes []string) error {
	var asked []study.Figure
	if o.Figure.File.IsSet() {
		asked = append(asked, o.Figure)
	}
	figures, err := checkFigures(asked, record.Metrics(series), results.Inputs()...)
	errPage := checkOutput("--html", o.HTML, results.Inputs()...)
	if err := cmp.Or(err, errPage, checkVersus(o.Versus, labelsOf(series))); err != nil {
		return err
	}
	result := summary.Summarize(series, summary.Options{
		Versus: o.Versus.Text, Yardstick: a.Defaults.Yardstick, GridNames: results.GridNames(),
		Medians: o.View.medians(),
		Replay:  func(s record.Series, trial int) string { return replayCommand(o.Folders, s.Label, s.Source, trial) },
	})
	result.Notes = slices.Concat(result.Notes, notes, missingNotes(series))
	if err := a.drawFigures(figures, result); err != nil {
		return err
	}
	if err := a.writePage(o.HTML, o.View, results, series, result, figures); err != nil {
		return err
	}
	if !o.Format.IsSet() && !o.View.By.IsSet() && (figures != nil || o.HTML != "") {
		return nil
	}
	return a.write(o.View, o.Format.Or("format", doc.Table).Text, result)
}

func readResults(dirs []string) (*store.Results, error) {
	for _, dir := range dirs {
		if err := store.CheckFolder(dir); err != nil {
			return nil, err
		}
	}
	return store.Read(dirs...)
}

func (a App) writeRecords(format string, series []record.Series) error {
	switch format {
	case doc.JSON:
		return export.RecordsJSON(a.Stdout, series)
	case doc.CSV:
		return export.RecordsCSV(a.Stdout, series)
	default:
		return fmt.Errorf("--records writes csv or json, not %s", format)
	}
}

func outdatedNotes(results *store.Results, outdated []record.Series) (notes []string) {
	// A series is blamed on its generator if that has changed, and otherwise on its estimator.
	for i, s := range outdated {
		if results.HasOutdatedGenerator(s.Cell) {
			generator := results.Generator(s.Cell)
			outdated[i].Label = "the generator " + catalog.Parse(generator.Label).Plugin
			outdated[i].Fingerprint = generator.Fingerprint
		}
	}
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
			label, doc.Count(count, "record"), strings.Join(fingerprints, ", ")))
	}
	return notes
}

func packageNotes(results *store.Results, series []record.Series) (notes []string) {
	for _, label := range labelsOf(series) {
		s := series[slices.IndexFunc(series, func(s record.Series) bool { return s.Label == label })]
		if mixed := lineage.MixedPackages(results.Version(s.Identity)); mixed != "" {
			note := fmt.Sprintf("%s: its records were made with different versions of a package (%s)", label, mixed)
			notes = append(notes, note)
		}
	}
	return notes
}

func missingNotes(series []record.Series) []string {
	var stored, missing int
	for _, s := range series {
		stored += len(s.Outcomes)
		missing += s.Missing
	}
	if missing == 0 {
		return nil
	}
	note := fmt.Sprintf("In all, %d of %d records are missing; "+
		"running or submitting the study again does only those.", missing, stored+missing)
	return []string{note}
}
