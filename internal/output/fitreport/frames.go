package fitreport

import (
	"math"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

func termFrame(r fit.Result) *doc.Frame {
	frame := doc.NewFrame(
		"estimator", "response", "term", "estimate", "low", "high", "intervals", "standard_error", "p_value", "trust",
		"family", "ratio", "ratio_low", "ratio_high",
	)
	for _, f := range r.WithTerms() {
		for c, response := range r.YNames {
			for i, name := range fit.TermNames(r.Data) {
				v := f.Term(i, c, r.Level)
				ratio := fit.Term{Estimate: math.NaN(), Low: math.NaN(), High: math.NaN()}
				if r.Family.Ratio != "" && (i > 0 || !r.Intercept) {
					ratio = v.Ratio()
				}
				frame.Add(f.Label, response, name, v.Estimate, v.Low, v.High, f.Intervals(), v.Error, v.P, f.Trust(),
					r.Family.Name, ratio.Estimate, ratio.Low, ratio.High)
			}
		}
	}
	return frame
}

// Links has a row for each link, numbered from 1, with its ID.
func Links(r fit.Result, links []fit.Link) *doc.Frame {
	chance := func(v float64) any { return doc.Numeral(strconv.FormatFloat(v, 'f', 6, 64)) }
	frame := doc.NewFrame("row", "id", "probability", "status", "partner_row", "partner_id", "partner_probability")
	for row, link := range links {
		var probability any
		if link.Status != fit.Dropped {
			probability = chance(link.Probability)
		}
		partner := make([]any, 3)
		if link.HasPartner() {
			id := doc.Numeral(r.IDs[link.Partner])
			partner = []any{r.RowNumber(link.Partner), id, chance(link.PartnerProbability)}
		}
		frame.Add(append([]any{r.RowNumber(row), doc.Numeral(r.IDs[row]), probability, link.Status}, partner...)...)
	}
	for _, own := range r.Unpaired {
		var row any
		if own.Row > 0 {
			row = own.Row
		}
		frame.Add(row, doc.Numeral(own.ID), nil, fit.Unpaired, nil, nil, nil)
	}
	return frame
}
