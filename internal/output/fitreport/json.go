package fitreport

import (
	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

type fitsJSON struct {
	Predictors []string  `json:"predictors"`
	Responses  []string  `json:"responses"`
	Rows       int       `json:"rows"`
	Dropped    []int     `json:"dropped_rows"`
	Notes      []string  `json:"notes,omitempty"`
	Fits       []fitJSON `json:"fits"`
}

type fitJSON struct {
	Label           string        `json:"estimator"`
	Permutation     []int         `json:"permutation"`
	Coefficients    [][]doc.Float `json:"coefficients"`
	Low             [][]doc.Float `json:"low,omitempty"`
	High            [][]doc.Float `json:"high,omitempty"`
	Intercept       []doc.Float   `json:"intercept,omitempty"`
	InterceptLow    []doc.Float   `json:"intercept_low,omitempty"`
	InterceptHigh   []doc.Float   `json:"intercept_high,omitempty"`
	Intervals       string        `json:"intervals,omitempty"`
	MovedShare      doc.Float     `json:"moved_share"`
	MovedShareLow   doc.Float     `json:"moved_share_low"`
	MovedShareHigh  doc.Float     `json:"moved_share_high"`
	InPlace         []float64     `json:"in_place,omitempty"`
	LinkProbability []float64     `json:"link_probability,omitempty"`
	Notes           []string      `json:"notes,omitempty"`
}

func jsonResult(r fit.Result) fitsJSON {
	out := fitsJSON{Predictors: r.XNames, Responses: r.YNames, Rows: len(r.Used), Dropped: []int{}, Notes: r.Notes}
	for _, row := range r.Dropped() {
		out.Dropped = append(out.Dropped, row+1)
	}
	for _, f := range r.Fits {
		out.Fits = append(out.Fits, jsonFit(r, f))
	}
	return out
}

func jsonFit(r fit.Result, f *fit.Fit) fitJSON {
	wrong := f.Share()
	out := fitJSON{
		Label: f.Label, Permutation: f.Permutation, Intervals: f.Method,
		MovedShare:    doc.Float(wrong.Estimate),
		MovedShareLow: doc.Float(wrong.Low), MovedShareHigh: doc.Float(wrong.High),
		InPlace: f.InPlace, LinkProbability: f.LinkProbability, Notes: f.Notes(),
	}
	if f.Terms != nil {
		out.Intercept, out.Coefficients = jsonTerms(r, f, func(v stats.Interval) float64 { return v.Estimate })
	}
	if f.Margins != nil {
		out.InterceptLow, out.Low = jsonTerms(r, f, func(v stats.Interval) float64 { return v.Low })
		out.InterceptHigh, out.High = jsonTerms(r, f, func(v stats.Interval) float64 { return v.High })
	}
	return out
}

// jsonTerms returns one part of each term's interval: the intercept's if there is one, and the slopes'.
func jsonTerms(r fit.Result, f *fit.Fit, part func(stats.Interval) float64) ([]doc.Float, [][]doc.Float) {
	var terms [][]doc.Float
	for i := range fit.TermNames(r.Data) {
		row := make([]doc.Float, len(r.YNames))
		for c := range row {
			row[c] = doc.Float(part(f.Term(i, c)))
		}
		terms = append(terms, row)
	}
	if r.Intercept {
		return terms[0], terms[1:]
	}
	return nil, terms
}
