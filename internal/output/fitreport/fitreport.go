// Package fitreport lays out the result of compare fit. Start at [Write].
package fitreport

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// fitsAcross is how many estimators fit across a page.
const fitsAcross = 3

// Write writes the fits to out. CSV has no room for notes, so they go to remarks.
func Write(out, remarks io.Writer, format string, r fit.Result) error {
	switch format {
	case doc.JSON:
		return doc.WriteJSON(out, jsonResult(r))
	case doc.CSV:
		if err := writeCSV(out, r); err != nil {
			return err
		}
		return doc.Document{overview(r)}.Write(remarks, doc.Table)
	}
	var d doc.Document
	for response := range r.YNames {
		for fits := range slices.Chunk(r.WithTerms(), fitsAcross) {
			d = append(d, coefficients(r, response, fits))
		}
	}
	return append(d, overview(r)).Write(out, format)
}

func coefficients(r fit.Result, response int, fits []*fit.Fit) doc.Section {
	s := doc.Section{Title: "Coefficients for " + r.YNames[response], Header: []string{"term"}, TextColumns: 1}
	for _, f := range fits {
		s.Header = append(s.Header, f.Label)
		if f.Margins != nil {
			s.Header = append(s.Header, "95% interval")
		}
	}
	for i, name := range fit.TermNames(r.Data) {
		row := []string{name}
		for _, f := range fits {
			term := f.Term(i, response)
			margin := term.High - term.Estimate
			row = append(row, toMargin(term.Estimate, margin))
			if f.Margins != nil {
				row = append(row, span(term, func(v float64) string { return toMargin(v, margin) }))
			}
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func span(v stats.Interval, number func(float64) string) string {
	if math.IsNaN(v.Low) {
		return doc.Absent
	}
	return number(v.Low) + " to " + number(v.High)
}

// toMargin keeps two digits of the margin, or without one four of the value.
func toMargin(v, margin float64) string {
	if size := math.Abs(v); !(margin > 1e-6*size) {
		margin = size / 100
	}
	decimals := 1 - int(math.Floor(math.Log10(margin)))
	if margin == 0 || decimals > 7 || math.Abs(v) >= 1e9 {
		return strconv.FormatFloat(v, 'g', 4, 64)
	}
	return strconv.FormatFloat(v, 'f', max(decimals, 0), 64)
}

func overview(r fit.Result) doc.Section {
	s := doc.Remarks(r.Notes...)
	s.Title = fmt.Sprintf("%s: %s, %s, %s", r.File,
		doc.Count(len(r.Used), "row"), doc.Count(len(r.XNames), "predictor"), doc.Count(len(r.YNames), "response"))
	s.Header = []string{"estimator", "intervals", "wrong links", "95% interval", "sure partners"}
	s.TextColumns = 2
	percent := func(share float64) string { return doc.Percent(share, 1) }
	for _, f := range r.Fits {
		sure := doc.Absent
		if f.LinkProbability != nil {
			sure = strconv.Itoa(f.SurePartners())
		}
		wrong := f.Share()
		method := cmp.Or(f.Method, "none")
		s.Rows = append(s.Rows, []string{f.Label, method, percent(wrong.Estimate), span(wrong, percent), sure})
		for _, text := range f.Notes() {
			s.Note(f.Label + ": " + text)
		}
	}
	return s
}
