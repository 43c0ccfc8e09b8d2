package show

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/output/tex"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

// PageOption asks for a page.
func PageOption(path *string) setting.Option {
	const help = "write this `file`: one page with figures, claims, tables, failures and provenance"
	return setting.Under(setting.OutputGroup, setting.Text(path, "html", help))[0]
}

// WritePage takes figures and claims from the latest run of each study, searches aside.
func WritePage(
	a app.App, path string, view View, results *store.Results,
	series []record.Series, result summary.Report, specs []figure.Spec,
) error {
	if path == "" {
		return nil
	}
	tables := report.Summary(result).Document()
	if view.By.IsSet() {
		sweep, err := view.Output(result)
		if err != nil {
			return err
		}
		tables = append(sweep.Document(), tables...)
	}
	var verdicts doc.Document
	provenance := Provenance(results.Runs, series)
	seen := map[string]bool{}
	for _, run := range slices.Backward(results.Runs) {
		if run.Study == "" || run.Vary != "" || seen[run.Study] {
			continue
		}
		seen[run.Study] = true
		spec, err := study.Parse(run.Study, []byte(run.StudyText))
		if err != nil {
			return err
		}
		text := doc.Note{Text: run.Study, Verbatim: strings.Split(strings.TrimSpace(run.StudyText), "\n")}
		provenance = append(provenance, doc.Section{Notes: []doc.Note{text}})
		verdicts = append(verdicts, storedClaims(spec, run, results)...)
		specs = append(specs, StudyFigures(spec, result)...)
	}
	if specs == nil {
		if len(result.Blocks) > 1 {
			specs = []figure.Spec{
				{Plot: figure.Curve, Metric: metric.Recovery.Name}, {Plot: figure.Curve, Metric: metric.BError.Name},
			}
		}
		specs = append(specs, figure.Spec{Plot: figure.Time, Metric: metric.Recovery.Name})
	}
	figures, err := PageFigures(a, Styled(specs, StoredStyle(results.Runs)), result)
	if err != nil {
		return err
	}
	page := doc.Page{Title: "Unshuffle report", Figures: figures}
	if verdicts != nil {
		page.Chapters = []doc.Chapter{{Title: "Claims", Tables: verdicts}}
	}
	page.Chapters = append(page.Chapters,
		doc.Chapter{Title: "Tables", Tables: tables},
		doc.Chapter{Title: "Failures", Tables: report.Failures(result)},
		doc.Chapter{Title: "Provenance", Tables: provenance},
	)
	return app.WriteOutput(path, page.Write)
}

// StudyFigures lists those of a study's figures whose metrics the results have.
func StudyFigures(spec study.Spec, result summary.Report) (specs []figure.Spec) {
	for _, f := range spec.Figures {
		if own, err := figure.NewSpec(f, result.Metrics); err == nil {
			specs = append(specs, own)
		}
	}
	return Styled(specs, StyleOf(spec))
}

// PageFigures passes over figures that do not suit the results, or the filtered part.
func PageFigures(a app.App, specs []figure.Spec, result summary.Report) (figures []doc.PageFigure, err error) {
	for _, spec := range specs {
		spec.Format = "svg"
		f, unsuited := figure.New(spec, result, a.Catalog.EstimatorNames())
		if errors.As(unsuited, new(tex.Fault)) {
			return nil, unsuited
		}
		if unsuited != nil {
			continue
		}
		var drawing, numbers bytes.Buffer
		if err := errors.Join(f.Write(&drawing), f.WriteData(&numbers)); err != nil {
			return nil, err
		}
		caption := cmp.Or(f.Title.Text, f.Metric) + ": " + f.Caption + "."
		figures = append(figures, doc.PageFigure{Caption: caption, SVG: drawing.Bytes(), CSV: numbers.Bytes()})
	}
	return figures, nil
}

// Provenance says which runs and which plugins are behind a page.
func Provenance(runs []store.Run, series []record.Series) doc.Document {
	ofRuns := doc.Section{
		Title:       "Runs",
		Header:      []string{"run", "study", "version", "machine", "seed", "trials", "time-out"},
		TextColumns: 4,
	}
	for _, run := range runs {
		ofRuns.Rows = append(ofRuns.Rows, []string{
			cmp.Or(run.ID, "not stored"), cmp.Or(run.Study, "from flags"), run.Version, run.String(),
			fmt.Sprint(run.Seed), strconv.Itoa(run.Trials), run.Timeout,
		})
	}
	ofPlugins := doc.Section{
		Title: "Estimators", Header: []string{"label", "name", "parameters", "fingerprint", "told"}, TextColumns: 5,
	}
	for _, e := range group.Keys(series, func(s record.Series) plugin.Estimator { return s.Estimator }) {
		ofPlugins.Rows = append(ofPlugins.Rows, []string{e.Label, e.Name, e.Params, e.Fingerprint, e.Told.Symbols()})
	}
	return doc.Document{ofRuns, ofPlugins}
}
