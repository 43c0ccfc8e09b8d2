package fit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
)

// toResiduals turns X·B into the responses less their means. A Cox model has the events less those that a steady
// hazard would give, which is near enough to show dependence.
func (f *Fit) toResiduals(d *linked.Data, fitted *mat.Dense) {
	offset := append(d.Numbers(framework.Offset), make([]float64, len(d.Used))...)
	if d.Family.Mean == nil {
		events := d.Numbers(framework.Event)
		fitted.Apply(func(i, _ int, v float64) float64 { return d.Y.At(i, 0) * math.Exp(v+offset[i]) }, fitted)
		hazard := floats.Sum(events) / mat.Sum(fitted)
		fitted.Apply(func(i, _ int, exposure float64) float64 { return events[i] - hazard*exposure }, fitted)
		return
	}
	intercepts := make([]float64, len(d.YNames))
	if d.Intercept {
		intercepts = f.intercepts(d)
	}
	fitted.Apply(func(i, c int, v float64) float64 {
		return d.Y.At(i, c) - d.Family.Mean(intercepts[c]+v+offset[i])
	}, fitted)
}

// growing marks the terms of the predictors that a wrong link parts from the responses.
func growing(d *linked.Data) []bool {
	grows := make([]bool, len(TermNames(d)))
	first := len(grows) - len(d.XNames)
	for j := range len(d.XNames) - d.WithY {
		grows[first+j] = true
	}
	return grows
}

// outward is a doubtful term in a family other than the Gaussian. There the coefficients run to infinity at some
// share, and near it their standard errors say nothing of the side towards 0. Since wrong links only shrink such a
// term, that side is the uncorrected fit's.
func (f *Fit) outward(spanned Term, row, response int, level float64) Term {
	plain := f.Range[0].Term(row, response, level)
	if len(f.Range) == 1 {
		spanned.Low, spanned.High, spanned.P = math.Inf(-1), math.Inf(1), 1
	}
	if !f.grows[row] {
		return spanned
	}
	spanned.P = plain.P
	if plain.Low > 0 {
		spanned.Low = plain.Low
	}
	if plain.High < 0 {
		spanned.High = plain.High
	}
	return spanned
}

// Ratio is the exponential of a term: an odds, rate, mean or hazard ratio.
func (t Term) Ratio() Term {
	return Term{math.Exp(t.Estimate), math.NaN(), math.Exp(t.Low), math.Exp(t.High), t.P}
}

func (r Result) familyNotes() []string {
	kinds := map[string]string{framework.Binomial: "are 0 or 1", framework.Poisson: "look like counts"}
	if r.LikelyFamily == "" {
		return nil
	}
	const format = "the responses %s, and this is a linear fit; for %ss, give %s %s"
	ratio := data.FindFamily(r.LikelyFamily).Ratio
	return []string{fmt.Sprintf(format, kinds[r.LikelyFamily], ratio, r.Option(framework.Family), r.LikelyFamily)}
}
