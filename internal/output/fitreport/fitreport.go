// Package fitreport lays out the result of compare fit. Start at [Output].
package fitreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

const (
	// fitsAcross is how many estimators fit across a page.
	fitsAcross = 2
	// mostShown is the number of responses beyond which their tables would bury all else.
	mostShown = 10
)

// Output is the fits in each form.
func Output(r fit.Result) doc.Output {
	return doc.Output{
		Document: func() doc.Document { return Layout(r) },
		JSON:     func() any { return jsonResult(r) },
		Frame:    func() *doc.Frame { return termFrame(r) },
		Notes:    func() doc.Document { return slices.Concat(doubts(r), mixUps(r), overview(r, true)) },
	}
}

// Layout is the result for people.
func Layout(r fit.Result) doc.Document { return layout(r, true) }

// layout may leave out all that names or quotes a single row.
func layout(r fit.Result, withRows bool) doc.Document {
	d := doubts(r)
	if withRows {
		d = append(d, mixUps(r)...)
	}
	if len(r.YNames) > mostShown {
		const remark = "The coefficients of %d responses are too many to show; --format csv > FILE writes them."
		return slices.Concat(d, overview(r, withRows), doc.Document{doc.Remarks(fmt.Sprintf(remark, len(r.YNames)))})
	}
	for response := range r.YNames {
		for fits := range slices.Chunk(r.WithTerms(), fitsAcross) {
			d = append(d, coefficients(r, response, fits))
			if r.Family.Ratio != "" {
				d = append(d, ratios(r, response, fits))
			}
		}
	}
	return append(d, overview(r, withRows)...)
}

// doubts comes before any number.
func doubts(r fit.Result) (d doc.Document) {
	for _, f := range r.Fits {
		if f.Doubts == nil {
			continue
		}
		s := doc.Remarks(f.Doubts...)
		s.Title = "DOUBTFUL: " + f.Caution()
		if remedy := r.Remedy(f); remedy != "" {
			s.Note(remedy)
		}
		d = append(d, s)
		for response := 0; f.Sensitivity != nil && len(r.YNames) <= mostShown && response < len(r.YNames); response++ {
			d = append(d, sensitivity(r, f, response))
		}
	}
	return d
}

func sensitivity(r fit.Result, f *fit.Fit, response int) doc.Section {
	s := doc.Section{Header: []string{"term"}, TextColumns: 1}
	s.Title = fmt.Sprintf("Coefficients for %s if this share of the links is wrong", r.YNames[response])
	for _, a := range f.Sensitivity {
		s.Header = append(s.Header, fmt.Sprintf("%.0f%%", 100*a.Share))
	}
	var values []fit.Term
	for i := range fit.TermNames(r.Data) {
		values = append(values, fit.Term{Estimate: f.Sensitivity[0].Terms.At(i, response), Error: math.NaN()})
	}
	digits := digitsFor(values, 3)
	for i, name := range fit.TermNames(r.Data) {
		row := []string{name}
		for _, a := range f.Sensitivity {
			row = append(row, digits[i](a.Terms.At(i, response)))
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func coefficients(r fit.Result, response int, fits []*fit.Fit) doc.Section {
	s := doc.Section{Title: "Coefficients for " + r.YNames[response], Header: []string{"term"}, TextColumns: 1}
	for _, name := range fit.TermNames(r.Data) {
		s.Rows = append(s.Rows, []string{name})
	}
	sigmas := []string{"σ"}
	for _, f := range fits {
		headings := []string{f.Label}
		if f.Intervals() != "" {
			low, high := endHeadings(r.Level)
			headings = append(headings, "s.e.", low, high, "p")
		}
		s.Header = append(s.Header, headings...)
		var terms []fit.Term
		for i := range s.Rows {
			terms = append(terms, f.Term(i, response, r.Level))
		}
		digits := digitsFor(terms, 4)
		for i, term := range terms {
			number := digits[i]
			entries := []string{
				number(term.Estimate), number(term.Error), number(term.Low), number(term.High), pValue(term.P),
			}
			s.Rows[i] = append(s.Rows[i], entries[:len(headings)]...)
		}
		own := make([]string, len(headings))
		own[0] = sigmaOf(f, response, digits)
		sigmas = append(sigmas, own...)
	}
	if slices.ContainsFunc(fits, func(f *fit.Fit) bool { return f.Sigma != nil }) {
		s.Rows = append(s.Rows, sigmas)
	}
	return s
}

func endHeadings(level float64) (low, high string) {
	return fmt.Sprintf("%.4g%%", 50*(1-level)), fmt.Sprintf("%.6g%%", 50*(1+level))
}

// ratios has no row for the intercept, whose exponential is no ratio.
func ratios(r fit.Result, response int, fits []*fit.Fit) doc.Section {
	title := strings.ToUpper(r.Family.Ratio[:1]) + r.Family.Ratio[1:] + "s for " + r.YNames[response]
	s := doc.Section{Title: title, Header: []string{"term"}, TextColumns: 1}
	first := len(fit.TermNames(r.Data)) - len(r.XNames)
	for _, name := range r.XNames {
		s.Rows = append(s.Rows, []string{name})
	}
	low, high := endHeadings(r.Level)
	for _, f := range fits {
		s.Header = append(s.Header, f.Label, low, high)
		for j := range s.Rows {
			t := f.Term(first+j, response, r.Level).Ratio()
			number := ratioDigits(t)
			s.Rows[j] = append(s.Rows[j], number(t.Estimate), number(t.Low), number(t.High))
		}
	}
	return s
}

// sigmaOf takes the decimals of the column, unless those would hide it.
func sigmaOf(f *fit.Fit, response int, digits []func(float64) string) string {
	if f.Sigma == nil {
		return doc.Absent
	}
	sigma := f.Sigma[response]
	const closeness = 0.05
	if shown, _ := strconv.ParseFloat(digits[0](sigma), 64); math.Abs(shown-sigma) <= closeness*sigma {
		return digits[0](sigma)
	}
	return doc.Number(sigma)
}

func overview(r fit.Result, withRows bool) doc.Document {
	s := doc.Remarks(r.Notes...)
	if withRows {
		s = doc.Remarks(slices.Concat(r.Notes, r.RowNotes)...)
	} else if r.RowNotes != nil {
		s.Note(doc.Count(len(r.RowNotes), "note") + " on single rows left out; --html-rows adds them")
	}
	s.Title = fmt.Sprintf("%s: %s, %s, %s", r.File,
		doc.Count(len(r.Used), "row"), doc.Count(len(r.XNames), "predictor"), doc.Count(len(r.YNames), "response"))
	interval := fmt.Sprintf("%.6g%% interval", 100*r.Level)
	s.Header = []string{"estimator", "intervals", "wrong links", interval, "sure partners"}
	s.TextColumns = 2
	for _, f := range r.Fits {
		sure, ends := doc.Absent, doc.Absent
		if f.LinkProbability != nil {
			sure = strconv.Itoa(f.SurePartners())
		}
		wrong := f.Share()
		if f.ShareEnds != nil {
			ends = doc.Percent(wrong.Low, 1) + " to " + doc.Percent(wrong.High, 1)
		} else if f.Ceiling != nil {
			ends = "at most " + doc.Percent(*f.Ceiling, 1)
		}
		method := cmp.Or(f.Intervals(), "none")
		s.Rows = append(s.Rows, []string{f.Label, method, doc.Percent(wrong.Estimate, 1), ends, sure})
		if f.Method != "" {
			s.Note(f.Label + ": its method was " + f.Method)
		}
		for _, note := range f.Notes() {
			if note.Kind != plugin.Doubt { // Those stand above the tables.
				s.Note(f.Label + ": " + note.Text)
			}
		}
	}
	return doc.Document{s}
}
