// Package results is the commands that start from stored results: [Report] and [Replay]. Start at Report.
package results

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/show"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/export"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// ReportRequest is that of compare report.
type ReportRequest struct {
	Folders []string
	Filter
	Versus      setting.Value
	Metrics     []catalog.Spec
	AllVersions bool
	// Records asks for a row for each record, in place of a summary.
	Records bool
	// Format is unset for the usual one: a table, CSV for records, or nothing beside a figure or a page.
	Format setting.Typed[string]
	HTML   string
	View   show.View
	// Figure takes its metric from the view.
	Figure study.Figure
}

// Options lists its settings.
func (r *ReportRequest) Options() []setting.Option {
	main := []setting.Option{
		setting.Parsed(&r.Estimators, catalog.ParseList, "estimators", "",
			"only these labels or names").As(setting.Several),
		setting.Text(&r.CPU, "cpu", "only records from a CPU whose name has this `text`"),
		setting.Toggle(&r.AllVersions, "all_versions", "also show plugins as they were before an edit"),
	}
	output := []setting.Option{
		app.MetricsOption(&r.Metrics, "add b_found to the stored ones, as in b_found:within=0.05"),
		setting.Written(&r.Versus, "versus", "", "add paired differences from the estimator with this `label`"),
		setting.Toggle(&r.Records, "records", "write one row for each record, as csv or json"),
		app.FormatOption(&r.Format, doc.Formats), show.PageOption(&r.HTML),
	}
	output = slices.Concat(output, r.View.Options(), r.Figure.Flags())
	return slices.Concat(main, r.cellOptions(), setting.Under(setting.OutputGroup, output...))
}

// Report writes stored results, and fits nothing.
func Report(_ context.Context, a app.App, r ReportRequest) error {
	r.Figure.Metric = r.View.Metric
	if err := r.check(); err != nil {
		return err
	}
	stored, err := app.ReadResults(nil, r.Folders...)
	if err != nil {
		return err
	}
	all, outdated := stored.Series(r.AllVersions)
	series, err := r.require(a.Catalog, all)
	if err != nil {
		return err
	}
	if err := addReportMetrics(series, r.Metrics, r.Figure); err != nil {
		return err
	}
	notes := append(outdatedNotes(stored, r.apply(a.Catalog, outdated)), packageNotes(stored, series)...)
	if labels := stored.OutdatedScorers(); labels != nil && !r.AllVersions {
		const note = "left out the scores of earlier versions of %s; --all-versions shows them"
		notes = append(notes, fmt.Sprintf(note, strings.Join(labels, ", ")))
	}
	if !r.Records {
		return writeSummary(a, r, stored, series, notes)
	}
	for _, note := range notes {
		a.Sayf("%s", note)
	}
	if r.Format.Is == doc.JSON {
		return export.RecordsJSON(a.Stdout, series)
	}
	return export.RecordsCSV(a.Stdout, series)
}

func (r ReportRequest) check() error {
	f := r.Figure
	switch {
	case len(r.Folders) == 0:
		return errors.New("name at least one results folder: compare report RESULTS... [flags]")
	case f.Metric.IsSet() && !f.File.IsSet() && !r.View.By.IsSet():
		return f.Metric.Errorf("this describes a figure; name its file with --figure, or ask for a table with --by")
	case r.View.Captions.Caption.IsSet() && f.File.IsSet() && !r.Format.IsSet() && !r.View.By.IsSet():
		return r.View.Captions.Caption.Errorf("this is a table's caption; a figure takes --title")
	case r.Records && cmp.Or(r.View.By, r.View.Medians.Value).IsSet():
		return errors.New("--records summarises nothing, so it goes with neither --by nor --summary")
	case r.Records && (cmp.Or(f.File, f.Described()).IsSet() || r.HTML != ""):
		return errors.New("--records goes with neither --figure nor --html")
	case r.Records && r.Format.Or(doc.CSV) != doc.CSV && r.Format.Is != doc.JSON:
		return fmt.Errorf("--records writes csv or json, not %s", r.Format.Is)
	}
	return r.View.Check(r.Versus)
}

func writeSummary(a app.App, r ReportRequest, stored *store.Results, series []record.Series, notes []string) error {
	figures, err := show.CheckFigures([]study.Figure{r.Figure}, record.Metrics(series), stored.Inputs()...)
	errPage := app.CheckOutput("--html", r.HTML, stored.Inputs()...)
	if err := cmp.Or(err, errPage, show.CheckVersus(r.Versus, labelsOf(series))); err != nil {
		return err
	}
	result := summary.Summarize(series, summary.Options{
		Versus: r.Versus.Text, Yardstick: a.Defaults.Yardstick, GridNames: stored.GridNames(),
		Medians: r.View.Medians.Is,
		Replay:  func(s record.Series, trial int) string { return ReplayCommand(r.Folders, s.Label, s.Source, trial) },
	})
	result.Notes = slices.Concat(result.Notes, notes, missingNotes(series))
	style := show.StoredStyle(stored.Runs)
	if err := show.DrawFigures(a, show.Styled(figures, style), result); err != nil {
		return err
	}
	if err := show.WritePage(a, r.HTML, r.View, stored, series, result, figures); err != nil {
		return err
	}
	if !r.Format.IsSet() && !r.View.By.IsSet() && (figures != nil || r.HTML != "") {
		return nil
	}
	output, err := r.View.Output(result)
	if err != nil {
		return err
	}
	return show.Captioned(output, r.View.Captions, style.Names).Write(a.Stdout, a.Stderr, r.Format.Or(doc.Table))
}

// addReportMetrics gives stored series the metrics that a report asks for. It can compute only
// those that follow from a record's other values.
func addReportMetrics(series []record.Series, specs []catalog.Spec, figure study.Figure) error {
	wanted := study.Spec{Metrics: specs, Figures: []study.Figure{figure}}.WantedMetrics()
	asked, others, err := app.BuiltinScorers(wanted)
	if err != nil {
		return err
	}
	stored := series[0].Scorers
	isStored := func(label string) bool {
		return slices.ContainsFunc(stored, func(s *metric.Scorer) bool { return s.Label == label })
	}
	const advice = "no run has scored %s, and a report scores nothing; " +
		"run the study again with --metrics %[1]s and the same --out"
	for _, spec := range others {
		if !isStored(spec.String()) {
			return fmt.Errorf(advice, spec.String())
		}
	}
	for _, s := range asked {
		if s.Stored() && !isStored(s.Label) {
			return fmt.Errorf(advice, s.Label)
		}
	}
	all := slices.Concat(stored, asked)
	for i := range series {
		series[i].Scorers = all
	}
	return nil
}
