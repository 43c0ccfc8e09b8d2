package fitreport

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

type fitsJSON struct {
	Predictors []string `json:"predictors"`
	Responses  []string `json:"responses"`
	Rows       int      `json:"rows"`
	Dropped    []int    `json:"dropped_rows"`
	Notes      []string `json:"notes,omitempty"`
	Family     string   `json:"family"`
	// IDs are those of the rows in use, if two files were joined.
	IDs   []string  `json:"ids,omitempty"`
	Level float64   `json:"level"`
	Fits  []fitJSON `json:"fits"`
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
	Ceiling         *float64      `json:"ceiling"`
	InPlace         []float64     `json:"in_place,omitempty"`
	LinkProbability []float64     `json:"link_probability,omitempty"`
	Notes           []string      `json:"notes,omitempty"`

	Trust          string        `json:"trust"`
	Doubts         []string      `json:"doubts,omitempty"`
	Method         string        `json:"method,omitempty"`
	Errors         [][]doc.Float `json:"standard_errors"`
	InterceptError []doc.Float   `json:"intercept_standard_error,omitempty"`
	P              [][]doc.Float `json:"p_values,omitempty"`
	InterceptP     []doc.Float   `json:"intercept_p_value,omitempty"`
	Freedom        []doc.Float   `json:"degrees_of_freedom,omitempty"`
	Covariance     [][]doc.Float `json:"covariance"`
	Sigma          []doc.Float   `json:"sigma"`
	Ratios         [][]doc.Float `json:"ratios,omitempty"`
	RatiosLow      [][]doc.Float `json:"ratios_low,omitempty"`
	RatiosHigh     [][]doc.Float `json:"ratios_high,omitempty"`
	Sensitivity    []assumedJSON `json:"sensitivity,omitempty"`
}

type assumedJSON struct {
	Share        float64       `json:"share"`
	Intercept    []doc.Float   `json:"intercept,omitempty"`
	Coefficients [][]doc.Float `json:"coefficients"`
}

func jsonResult(r fit.Result) fitsJSON {
	out := fitsJSON{
		Predictors: r.XNames, Responses: r.YNames, Rows: len(r.Used), Dropped: []int{}, Level: r.Level,
		Notes: slices.Concat(r.Notes, r.RowNotes), Family: r.Family.Name,
	}
	for i := 0; r.Joined && i < len(r.Used); i++ {
		out.IDs = append(out.IDs, r.IDs[r.Used[i]])
	}
	for _, row := range r.Dropped() {
		out.Dropped = append(out.Dropped, r.RowNumber(row))
	}
	for _, f := range r.Fits {
		out.Fits = append(out.Fits, jsonFit(r, f))
	}
	return out
}

func jsonFit(r fit.Result, f *fit.Fit) fitJSON {
	wrong := f.Share()
	out := fitJSON{
		Label: f.Label, Permutation: f.Permutation, Intervals: f.Intervals(),
		MovedShare:    doc.Float(wrong.Estimate),
		MovedShareLow: doc.Float(wrong.Low), MovedShareHigh: doc.Float(wrong.High),
		Ceiling: f.Ceiling, InPlace: f.InPlace, LinkProbability: f.LinkProbability,
		Trust: f.Trust(), Doubts: f.Doubts, Method: f.Method, Sigma: jsonFloats(f.Sigma),
	}
	for _, note := range f.Notes() {
		out.Notes = append(out.Notes, note.Text)
	}
	terms := func(part func(fit.Term) float64) ([]doc.Float, [][]doc.Float) {
		return jsonTerms(r, func(i, c int) float64 { return part(f.Term(i, c, r.Level)) })
	}
	if f.Terms != nil {
		out.Intercept, out.Coefficients = jsonTerms(r, f.Terms.At)
	}
	if f.Terms != nil && r.Family.Ratio != "" {
		_, out.Ratios = terms(func(t fit.Term) float64 { return t.Ratio().Estimate })
		_, out.RatiosLow = terms(func(t fit.Term) float64 { return t.Ratio().Low })
		_, out.RatiosHigh = terms(func(t fit.Term) float64 { return t.Ratio().High })
	}
	for _, a := range f.Sensitivity {
		intercept, coefficients := jsonTerms(r, a.Terms.At)
		out.Sensitivity = append(out.Sensitivity, assumedJSON{a.Share, intercept, coefficients})
	}
	if f.Intervals() == "" {
		return out
	}
	out.InterceptLow, out.Low = terms(func(t fit.Term) float64 { return t.Low })
	out.InterceptHigh, out.High = terms(func(t fit.Term) float64 { return t.High })
	out.InterceptP, out.P = terms(func(t fit.Term) float64 { return t.P })
	if f.Errors == nil {
		return out
	}
	out.InterceptError, out.Errors = jsonTerms(r, f.Errors.Standard.At)
	out.Freedom = jsonFloats(f.Errors.Freedom)
	for i := 0; f.Errors.Covariance != nil && i < f.Errors.Covariance.RawMatrix().Rows; i++ {
		out.Covariance = append(out.Covariance, jsonFloats(f.Errors.Covariance.RawRowView(i)))
	}
	return out
}

func jsonFloats(values []float64) (floats []doc.Float) {
	for _, v := range values {
		floats = append(floats, doc.Float(v))
	}
	return floats
}

// jsonTerms returns a number for each term and response: the intercept's if there is one, and the slopes'.
func jsonTerms(r fit.Result, at func(term, response int) float64) ([]doc.Float, [][]doc.Float) {
	var terms [][]doc.Float
	for i := range fit.TermNames(r.Data) {
		row := make([]doc.Float, len(r.YNames))
		for c := range row {
			row[c] = doc.Float(at(i, c))
		}
		terms = append(terms, row)
	}
	if r.Intercept {
		return terms[0], terms[1:]
	}
	return nil, terms
}
