package links

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// File is a problem, with what all its working models share.
type File struct {
	*given.Data
	prior Prior
	// tallies has the values of each response.
	tallies []tally
	wild    []int
	heaps   []heap
	// FewValues means that the responses take so few values that no file could settle the share.
	FewValues bool
	// unheaped is 1 for the rows on no heap, and 0 for the others.
	unheaped []float64
	// straight is a regression on the user's own predictors, before any step.
	straight   regression
	covariates *regression
	// marginal is the log density of each row of Y, whatever its predictors.
	marginal []float64
	// sample is nil unless the file is long.
	sample *sample
}

// New prepares a problem.
func New(d *given.Data) *File {
	f := &File{Data: d, prior: NewPrior(d), tallies: talliesOf(d.Y), unheaped: rows.Ones(d.Rows())}
	f.wild, f.heaps = wildRows(f.tallies), findHeaps(f.tallies)
	f.FewValues = fewValues(f.tallies) || d.IsCoarse()
	for _, h := range f.heaps {
		floats.Sub(f.unheaped, h.has)
	}
	moving, staying := f.predictors()
	regressors := straight(moving).withStaying(straight(staying))
	f.straight = newRegression(d.Y, leastVariances(f.tallies, f.unheaped), regressors)
	if staying != nil {
		// The ridge is on every term, so that unrelated covariates add no noise to the ratios.
		b := straight(rows.Centred(moving))
		b.terms = slices.Repeat([]term{{roughness: 1}}, len(b.terms))
		scores := rows.Centred(normalScores(talliesOf(staying)))
		f.covariates = new(f.newRegression(scores, leastVariances(talliesOf(scores), f.unheaped), b))
		f.covariates.rotated = true
	}
	f.marginal = f.marginalOf(f.straight)
	f.sample = f.newSample()
	return f
}

// predictors has any sampling weights among the moving ones. They enter the user's equation, so a link's
// probability must allow for what they say of the responses. So it is with an offset, which stays with Y.
func (f *File) predictors() (moving, staying *mat.Dense) {
	moving, staying = f.Sides()
	if weights := f.Inputs[framework.Weights]; weights != nil {
		moving = rows.Beside(moving, weights)
	}
	if offset := f.Inputs[framework.Offset]; offset != nil && mat.Min(offset) < mat.Max(offset) {
		staying = rows.Beside(staying, rows.Centred(offset))
	}
	return moving, staying
}

// newRegression gives each block an effect of its own.
func (f *File) newRegression(z *mat.Dense, floors []float64, b basis) regression {
	r := newRegression(z, floors, b)
	if len(f.Blocks) > 1 {
		r.blocks = f.Blocks
	}
	return r
}

// marginalOf is the log density of each row of z under one Gaussian, given its block and any covariates.
func (f *File) marginalOf(r regression) []float64 {
	_, staying := f.predictors()
	constant := straight(rows.Column(rows.Ones(f.Rows())))
	r = newRegression(r.z, r.floors, constant.withStaying(straight(staying)))
	weights := f.newModel(r, 0).right
	if len(f.Blocks) > 1 {
		r.blocks = f.Blocks
		r = r.stepped(weights, true) // The first step's slopes know nothing of the blocks.
	}
	logDensity := r.stepped(weights, true).logDensity()
	logs := make([]float64, f.Rows())
	for i := range logs {
		logs[i] = logDensity(i, i)
	}
	return logs
}
