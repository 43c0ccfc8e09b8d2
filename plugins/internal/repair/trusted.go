package repair

import (
	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// trustedRate is the share at which the corrected fit is as steep as the trusted rows say. It reports
// whether they are enough to settle that.
func (a *analysis) trustedRate() (r rate, shown bool) {
	trusted, prior := a.Trusted(), a.fit.Prior
	if trusted == nil || prior.Untrusted() > 1-float64(a.Full.Rank()+2)/float64(a.Rows()) {
		return r, false
	}
	// The equation is Σ trusted ⟨loss, residual⟩ = 0, with loss what a wrong link would take from the fitted value.
	losses := lsq.Mul(outcome.Gaps(a.Data, prior.Wrong), outcome.Uncorrected(a.Data).Coefficients)
	terms := func(s *outcome.Solution) []float64 {
		terms := make([]float64, a.Rows())
		for i, known := range trusted {
			if known {
				terms[i] = s.Weights[i] * floats.Dot(losses.RawRowView(i), s.Residuals.RawRowView(i))
			}
		}
		return terms
	}
	const halvings = 16
	least, most := 0.0, prior.Most()
	for range halvings {
		middle := (least + most) / 2
		if s := a.atShare(prior.Exactly(middle)); !s.Unbounded && floats.Sum(terms(s)) > 0 {
			least = middle
		} else {
			most = middle
		}
	}
	share := least
	r = rate{prior: prior.Exactly(share), source: "the trusted rows"}
	s := a.atShare(r.prior)

	// A row moves the equation by its own term, and by its influence on the coefficients.
	weights := s.Weights
	gradient := rows.Products(a.Rows(), a.Y.RawMatrix().Cols, a.Design.RawMatrix().Cols, func(out []float64, i int) {
		clear(out)
		for c := 0; trusted[i] && c < len(out); c++ {
			out[c] = weights[i] * s.Steepness(i, c) * losses.At(i, c)
		}
	}, func(out []float64, i int) { copy(out, a.Design.RawRowView(i)) }).RawMatrix().Data
	slope := floats.Dot(gradient, a.slopeInShare(r.prior, s))
	r.influence = terms(s)
	own := make([]float64, s.Size())
	for i := range r.influence {
		clear(own)
		s.AddInfluence(own, i, 1)
		r.influence[i] = (r.influence[i] - floats.Dot(gradient, own)) / slope
	}
	r.interval = func(level float64) (low, high float64) {
		margin := quantile(level) * floats.Norm(r.influence, 2)
		return max(share-margin, 0), min(share+margin, prior.Most())
	}
	low, high := r.interval(usual)
	return r, slope > 0 && high-low <= widestShare
}
