package fitreport

import (
	"strconv"

	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

func termFrame(r fit.Result) *doc.Frame {
	frame := doc.NewFrame(
		"estimator", "response", "term", "estimate", "low", "high", "intervals", "standard_error", "p_value", "trust",
	)
	for _, f := range r.WithTerms() {
		for c, response := range r.YNames {
			for i, name := range fit.TermNames(r.Data) {
				v := f.Term(i, c, r.Level)
				frame.Add(f.Label, response, name, v.Estimate, v.Low, v.High, f.Intervals(), v.Error, v.P, f.Trust())
			}
		}
	}
	return frame
}

// Links has a row for each link, numbered from 1, with its ID.
func Links(ids []string, links []fit.Link) *doc.Frame {
	chance := func(v float64) any { return doc.Numeral(strconv.FormatFloat(v, 'f', 6, 64)) }
	frame := doc.NewFrame("row", "id", "probability", "status", "partner_row", "partner_id", "partner_probability")
	for row, link := range links {
		var probability any
		if link.Status != fit.Dropped {
			probability = chance(link.Probability)
		}
		partner := make([]any, 3)
		if link.Status == fit.Relinked {
			partner = []any{link.Partner + 1, doc.Numeral(ids[link.Partner]), chance(link.PartnerProbability)}
		}
		frame.Add(append([]any{row + 1, doc.Numeral(ids[row]), probability, link.Status}, partner...)...)
	}
	return frame
}
