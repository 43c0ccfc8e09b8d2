package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/study"
)

func addPageFlag(flags *pflag.FlagSet) *string {
	return flags.String("html", "", "write this `file`: one page with figures, claims, tables, failures and provenance")
}

// writePage takes figures and claims from the latest run of each study.
func writePage(path string, results *store.Results, series []record.Series, result summary.Report, specs []figure.Spec) error {
	return writeOutput(path, func(out io.Writer) error {
		page := report.Page{Title: "Unshuffle report", Results: result, Provenance: provenance(results.Runs, series)}
		seen := map[string]bool{"": true}
		for _, run := range slices.Backward(results.Runs) {
			if seen[run.Study] {
				continue
			}
			seen[run.Study] = true
			spec, err := study.Parse(run.Study, []byte(run.StudyText))
			if err != nil {
				return err
			}
			page.Provenance = append(page.Provenance, report.Section{Notes: []report.Note{{Text: run.Study, Verbatim: strings.Split(strings.TrimSpace(run.StudyText), "\n")}}})
			page.Claims = append(page.Claims, storedClaims(spec, run, results)...)
			for _, f := range spec.Figures {
				if own, err := figure.NewSpec(f); err == nil {
					specs = append(specs, own)
				}
			}
		}
		var err error
		page.Figures, err = pageFigures(specs, result)
		if err != nil {
			return err
		}
		return page.Write(out)
	})
}

// pageFigures passes over figures that do not suit the results, or the filtered part.
func pageFigures(specs []figure.Spec, result summary.Report) (figures []report.PageFigure, err error) {
	if specs == nil {
		if len(result.Blocks) > 1 {
			specs = []figure.Spec{{Plot: figure.Curve, Metric: "recovery"}, {Plot: figure.Curve, Metric: "b_error"}}
		}
		specs = append(specs, figure.Spec{Plot: figure.Time, Metric: "recovery"})
	}
	for _, spec := range specs {
		spec.Format = "svg"
		if f, unsuited := newFigure(spec, result); unsuited == nil {
			var drawing, data bytes.Buffer
			err = errors.Join(err, f.Write(&drawing), f.WriteData(&data))
			figures = append(figures, report.PageFigure{Caption: cmp.Or(f.Title, f.Metric) + ": " + f.Caption + ".", SVG: drawing.Bytes(), CSV: data.Bytes()})
		}
	}
	return figures, err
}

func provenance(runs []store.Run, series []record.Series) report.Document {
	history := report.Section{Title: "Runs", Header: []string{"run", "study", "version", "machine", "seed", "trials", "time-out"}, TextColumns: 4}
	for _, run := range runs {
		history.Rows = append(history.Rows, []string{
			cmp.Or(run.ID, "not stored"), cmp.Or(run.Study, "from flags"), run.Version, run.String(), fmt.Sprint(run.Seed), strconv.Itoa(run.Trials), run.Timeout,
		})
	}
	plugins := report.Section{Title: "Estimators", Header: []string{"label", "name", "parameters", "fingerprint", "told"}, TextColumns: 5}
	for _, s := range series {
		if row := []string{s.Label, s.Name, s.Params, s.Fingerprint, report.Told(s.Estimator)}; !slices.ContainsFunc(plugins.Rows, func(other []string) bool { return slices.Equal(other, row) }) {
			plugins.Rows = append(plugins.Rows, row)
		}
	}
	return report.Document{history, plugins}
}
