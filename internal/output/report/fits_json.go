package report

import (
	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	repair "github.com/unshuffle/unshuffle/internal/fit"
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
	Label           string    `json:"estimator"`
	Permutation     []int     `json:"permutation"`
	Coefficients    [][]Float `json:"coefficients"`
	Low             [][]Float `json:"low,omitempty"`
	High            [][]Float `json:"high,omitempty"`
	Intercept       []Float   `json:"intercept,omitempty"`
	InterceptLow    []Float   `json:"intercept_low,omitempty"`
	InterceptHigh   []Float   `json:"intercept_high,omitempty"`
	Intervals       string    `json:"intervals,omitempty"`
	MovedShare      Float     `json:"moved_share"`
	MovedShareLow   Float     `json:"moved_share_low"`
	MovedShareHigh  Float     `json:"moved_share_high"`
	InPlace         []float64 `json:"in_place,omitempty"`
	LinkProbability []float64 `json:"link_probability,omitempty"`
	Notes           []string  `json:"notes,omitempty"`
}

func (f Fits) json() fitsJSON {
	out := fitsJSON{Predictors: f.XNames, Responses: f.YNames, Rows: len(f.Used), Dropped: []int{}, Notes: f.notes()}
	for row, next := 0, 0; row < len(f.IDs); row++ {
		if next < len(f.Used) && f.Used[next] == row {
			next++
		} else {
			out.Dropped = append(out.Dropped, row+1)
		}
	}
	for _, fit := range f.Fits {
		wrong := share(fit)
		own := fitJSON{
			Label: fit.Label, Permutation: fit.Permutation, Intervals: fit.Method, InPlace: fit.InPlace, LinkProbability: fit.LinkProbability, Notes: fitNotes(fit),
			MovedShare: Float(wrong.Estimate), MovedShareLow: Float(wrong.Low), MovedShareHigh: Float(wrong.High),
		}
		if fit.Terms != nil {
			own.Intercept, own.Coefficients = f.termsJSON(fit, func(v stats.Interval) float64 { return v.Estimate })
		}
		if fit.Margins != nil {
			own.InterceptLow, own.Low = f.termsJSON(fit, func(v stats.Interval) float64 { return v.Low })
			own.InterceptHigh, own.High = f.termsJSON(fit, func(v stats.Interval) float64 { return v.High })
		}
		out.Fits = append(out.Fits, own)
	}
	return out
}

func (f Fits) termsJSON(fit *repair.Fit, part func(stats.Interval) float64) (intercept []Float, slopes [][]Float) {
	for i := range repair.TermNames(f.Data) {
		row := make([]Float, len(f.YNames))
		for c := range row {
			row[c] = Float(part(term(fit, i, c)))
		}
		slopes = append(slopes, row)
	}
	if f.Intercept {
		return slopes[0], slopes[1:]
	}
	return nil, slopes
}
