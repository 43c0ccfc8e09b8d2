package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	repair "github.com/unshuffle/unshuffle/internal/fit"
)

// Fits is some estimators' answers on a user's file.
type Fits struct {
	File string
	*linked.Data
	Fits []*repair.Fit
}

// Write writes the fits to out. CSV has no room for notes, so they go to remarks.
func (f Fits) Write(out, remarks io.Writer, format string) error {
	switch format {
	case JSON:
		return WriteJSON(out, f.json())
	case CSV:
		rows := [][]string{{"estimator", "response", "term", "estimate", "low", "high", "intervals"}}
		for _, fit := range f.withTerms() {
			for c, response := range f.YNames {
				for i, name := range repair.TermNames(f.Data) {
					v := term(fit, i, c)
					rows = append(rows, []string{TextField(fit.Label), TextField(response), TextField(name), Exact(v.Estimate), Exact(v.Low), Exact(v.High), fit.Method})
				}
			}
		}
		if err := csv.NewWriter(out).WriteAll(rows); err != nil {
			return err
		}
		return Document{f.overview()}.Write(remarks, Table)
	}
	var d Document
	for c, response := range f.YNames {
		// Three estimators fit across a page.
		for fits := range slices.Chunk(f.withTerms(), 3) {
			d = append(d, f.coefficients(response, c, fits))
		}
	}
	return append(d, f.overview()).Write(out, format)
}

func (f Fits) withTerms() []*repair.Fit {
	return slices.DeleteFunc(slices.Clone(f.Fits), func(fit *repair.Fit) bool { return fit.Terms == nil })
}

func term(fit *repair.Fit, i, c int) stats.Interval {
	v := fit.Terms.At(i, c)
	margin := math.NaN()
	if fit.Margins != nil {
		margin = fit.Margins.At(i, c)
	}
	return stats.Interval{Estimate: v, Low: v - margin, High: v + margin}
}

func share(fit *repair.Fit) stats.Interval {
	if fit.MovedShare == nil {
		return stats.Unknown()
	}
	return stats.Interval{Estimate: *fit.MovedShare, Low: *fit.MovedShare - fit.ShareMargin, High: *fit.MovedShare + fit.ShareMargin}.Clamp(0, 1)
}

func (f Fits) coefficients(response string, c int, fits []*repair.Fit) Section {
	s := Section{Title: "Coefficients for " + response, Header: []string{"term"}, TextColumns: 1}
	for _, fit := range fits {
		s.Header = append(s.Header, fit.Label)
		if fit.Margins != nil {
			s.Header = append(s.Header, "95% interval")
		}
	}
	for i, name := range repair.TermNames(f.Data) {
		row := []string{name}
		for _, fit := range fits {
			v := term(fit, i, c)
			row = append(row, toMargin(v.Estimate, v.High-v.Estimate))
			if fit.Margins == nil {
				continue
			}
			span := toMargin(v.Low, v.High-v.Estimate) + " to " + toMargin(v.High, v.High-v.Estimate)
			if math.IsNaN(v.Low) {
				span = absent
			}
			row = append(row, span)
		}
		s.Rows = append(s.Rows, row)
	}
	return s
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

func (f Fits) overview() Section {
	s := Section{
		Title:  fmt.Sprintf("%s: %s, %s, %s", f.File, Count(len(f.Used), "row"), Count(len(f.XNames), "predictor"), Count(len(f.YNames), "response")),
		Header: []string{"estimator", "intervals", "wrong links", "95% interval", "sure partners"}, TextColumns: 2,
	}
	for _, fit := range f.Fits {
		wrong := share(fit)
		span := absent
		sure := absent
		if !math.IsNaN(wrong.Low) {
			span = percent(wrong.Low, 1) + " to " + percent(wrong.High, 1)
		}
		if fit.LinkProbability != nil {
			sure = strconv.Itoa(len(slices.DeleteFunc(partners(fit), func(j *int) bool { return j == nil })))
		}
		s.Rows = append(s.Rows, []string{fit.Label, cmp.Or(fit.Method, "none"), percent(wrong.Estimate, 1), span, sure})
	}
	for _, text := range f.notes() {
		s.Notes = append(s.Notes, Note{Text: text})
	}
	for _, fit := range f.Fits {
		for _, text := range fitNotes(fit) {
			s.Notes = append(s.Notes, Note{Text: fit.Label + ": " + text})
		}
	}
	return s
}

// notes takes residuals from a fit that discounts wrong links, if there is one.
func (f Fits) notes() []string {
	notes := slices.Clone(f.Notes)
	fits := f.withTerms()
	if len(fits) > 0 {
		best := max(0, slices.IndexFunc(fits, func(fit *repair.Fit) bool { return fit.InPlace != nil }))
		if r, serious := fits[best].SerialCorrelation(f.Data); serious {
			notes = append(notes, fmt.Sprintf("neighbouring rows have correlated residuals (lag-1 correlation %.2f); intervals assume independent rows, and will be too narrow", r))
		}
	}
	return notes
}

func fitNotes(fit *repair.Fit) []string {
	notes := slices.Clone(fit.Warnings)
	switch {
	case fit.Failure != "":
		notes = append(notes, "failed: "+fit.Failure)
	case fit.NotApplicable != "":
		notes = append(notes, "not applicable: "+fit.NotApplicable)
	case fit.Capped:
		notes = append(notes, "it hit its iteration cap")
	}
	if fit.LinkProbability == nil && !slices.IsSorted(fit.Permutation) {
		notes = append(notes, "it re-links rows without saying how sure it is; where the signal is weak, that fits noise and inflates the coefficients")
	}
	return notes
}

func partners(fit *repair.Fit) []*int {
	all := make([]*int, len(fit.LinkProbability))
	for i := range all {
		if j, ok := fit.Partner(i); ok {
			all[i] = &j
		}
	}
	return all
}

// WriteLinks has a row for each of the file's, numbered from 1.
func WriteLinks(out io.Writer, d *linked.Data, fit *repair.Fit) error {
	rows := [][]string{{"row", "id", "probability", "status", "partner_row", "partner_id", "partner_probability"}}
	for i, id := range d.IDs {
		rows = append(rows, []string{strconv.Itoa(i + 1), NumberOrText(id), "", "dropped", "", "", ""})
	}
	chance := func(v float64) string { return strconv.FormatFloat(v, 'f', 6, 64) }
	for i, own := range d.Used {
		row := rows[own+1]
		row[2] = chance(fit.InPlace[i])
		row[3] = "kept"
		if fit.InPlace[i] < 0.5 {
			row[3] = "doubtful"
		}
		if j, ok := fit.Partner(i); ok {
			copy(row[3:], []string{"relinked", strconv.Itoa(d.Used[j] + 1), NumberOrText(d.IDs[d.Used[j]]), chance(fit.LinkProbability[i])})
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}
