package links

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// Linear is a linear model with even noise, under which a row can be compared with every partner at once.
// It is a value, and what its fields point to never changes.
type Linear struct {
	*File
	Noise Noise
	// Points are the responses less what any covariates explain, and Centres the fitted values, each with its own
	// row left out. Both are in units of the noise.
	Points, Centres *mat.Dense
	// LogWrong is each point's log density, were it wrongly linked.
	LogWrong []float64
	Prior    Prior
	// Right has each link's probability of being right as it stands.
	Right []float64

	// own and fitted are the points and the centres in the units of Y.
	own, fitted *mat.Dense
}

// Even is the fit's linear model, with the whole fit's verdicts on the links.
func (f *Fit) Even() Linear {
	m := f.models[0]
	l := Linear{File: f.File, LogWrong: m.logWrongGivenCovariates(), Prior: f.Prior, Right: f.Right}
	l.own, l.fitted = rows.Less(f.Y, m.response.staying), m.response.fitted
	return l.With(m.response.noise.Stretched(floats.Dot(m.response.variance, f.Right) / floats.Sum(f.Right)))
}

// Linked takes some links for true, and fits Gaussian noise to them all. It needs no row in place.
func (f *File) Linked(perm []int) Linear {
	l := Linear{File: f, LogWrong: f.marginal, Prior: f.prior, own: f.Y}
	l.fitted = l.predict(perm, rows.Ones(len(perm)))
	residuals := rows.Less(l.own, rows.Pick(l.fitted, perm))
	return l.With(fitNoise(residuals, rows.Ones(len(perm)), float64(len(perm)), gaussian, f.straight.floors))
}

// Refitted takes the coefficients from some links. The noise and the share still come from the rows that
// are right as they stand, since matching shortens the others' residuals whether it is right or not.
func (l Linear) Refitted(perm []int) Linear {
	// Links are matched as if the noise were Gaussian, so the refit discounts only what is wildly off.
	lightest := Noise{m: l.Noise.m, freedom: slices.Max(tails)}
	linked, standing := make([]float64, len(perm)), make([]float64, len(perm))
	for i, j := range perm {
		linked[j] = lightest.discount(l.Square(i, j))
		standing[i] = max(l.Right[i]*l.Noise.discount(l.Square(i, i)), leastWeight)
	}
	l.fitted = l.predict(perm, linked)
	l = l.With(fitNoise(rows.Less(l.own, l.fitted), standing, floats.Sum(l.Right), l.Noise.freedom, l.straight.floors))
	l = l.Judged()
	l.Prior = l.Prior.Fitted(l.Right)
	return l
}

// predict regresses the points on their partners' predictors, with a weight for each row of X.
func (l Linear) predict(perm []int, weights []float64) *mat.Dense {
	b := l.straight.basis
	moving := len(b.terms) - b.staying
	b = basis{columns: b.columns.Slice(0, len(perm), 0, moving).(*mat.Dense), terms: b.terms[:moving]}
	return b.predict(rows.Link(l.own, perm), weights, 0, nil).fitted
}

// With has other noise.
func (l Linear) With(noise Noise) Linear {
	l.Noise, l.Points, l.Centres = noise, noise.Whiten(l.own), noise.Whiten(l.fitted)
	return l
}

// Judged is the E step.
func (l Linear) Judged() Linear {
	ratios := make([]float64, l.Rows())
	logDensity := l.Noise.LogDensity()
	for i, logWrong := range l.LogWrong {
		ratios[i] = ratioOf(logDensity(l.Square(i, i)) - logWrong)
	}
	l.Right = l.Prior.Posterior(ratios)
	return l
}

// LogStranger is the log density of a row's responses, were they those of no row in the file.
func (l Linear) LogStranger(row int) float64 { return l.marginal[row] }

// Square is the squared distance of a point from a centre.
func (l Linear) Square(point, centre int) float64 {
	return squaredDistance(l.Points.RawRowView(point), l.Centres.RawRowView(centre))
}

func ratioOf(logRatio float64) float64 {
	return math.Exp(min(max(logRatio, -mostLogRatio), mostLogRatio))
}
