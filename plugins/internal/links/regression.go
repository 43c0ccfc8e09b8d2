package links

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

const (
	// unknowable is a predictive variance at which a prediction says nothing, however small the noise.
	unknowable = 1e4
	// firstUnevenPenalty starts the spread nearly even, since the first step takes wrong links for noise.
	firstUnevenPenalty = 100
)

// regression is a density of some columns given the predictors, for rows that are rightly linked:
// a mean, a spread and a shape. It is a value, and a step leaves the old one whole.
type regression struct {
	z      *mat.Dense
	floors []float64
	basis  basis
	// blocks, unless nil, each get an effect of their own.
	blocks [][]int
	// flexible lets the tails be heavy, and the spread follow the mean. It needs the points to be rotated.
	flexible, rotated bool

	// uneven has any terms, besides the trend, that the spread may follow.
	uneven basis

	penalty, unevenPenalty float64
	effects                *mat.Dense
	prediction
	noise      Noise
	components []component
	// spread is each row's variance about its true mean, as a multiple of the noise's. Variance adds the
	// predictive one.
	spread, variance []float64
	// unknown marks the rows that the others cannot predict, as when a row has a level to itself.
	unknown []bool
	// points and centres are what must match: z less all that stays with it, and the fitted values.
	// Both are in units of the noise.
	points, centres *mat.Dense
	// rotation, if they are rotated, has taken them to the principal axes of the centres, the longest first.
	rotation *mat.Dense
	squares  []float64
	expected expectation
}

func newRegression(z *mat.Dense, floors []float64, b basis) regression {
	n, m := z.Dims()
	ones := rows.Ones(n)
	return regression{
		z: z, floors: floors, basis: b, penalty: 1, unevenPenalty: firstUnevenPenalty,
		noise: Noise{m: m, freedom: gaussian}, components: []component{newComponent(m, 1, 1)},
		spread: ones, squares: make([]float64, n), expected: expectation{precisions: ones},
	}
}

// forget lets go of what the next step does not read, which on a long file is most of the memory.
func (r *regression) forget() {
	r.fitted, r.staying, r.predictiveVariance = nil, nil, nil
	r.points, r.centres, r.variance = nil, nil, nil
}

// stepped is an M step under the rows' probabilities of being right. Only a revision takes the leverages anew.
func (r regression) stepped(right []float64, revise bool) regression {
	n := len(right)
	weights, precisions := make([]float64, n), make([]float64, n)
	for i, w := range right {
		weights[i] = w * r.noise.discount(r.squares[i])
		precisions[i] = w * r.expected.precisions[i] / r.spread[i]
	}
	if revise {
		r.leverages = nil
	}
	r.prediction = r.basis.predict(rows.Less(r.z, r.expected.shifts, r.effects), precisions, r.penalty, r.leverages)
	// A probability is no precision: if all are small, the predictions are as sure as if all were 1.
	floats.Scale(floats.Dot(right, precisions)/floats.Sum(precisions), r.predictiveVariance)
	own := rows.Less(r.z, r.staying)
	if r.blocks != nil {
		r.effects = blockEffects(rows.Less(own, r.expected.shifts, r.fitted), precisions, r.blocks)
		own.Sub(own, r.effects)
	}
	for i := range weights {
		precisions[i] = weights[i] / (r.spread[i] + r.predictiveVariance[i])
	}
	residuals := rows.Less(own, r.fitted)
	r.noise = fitNoise(residuals, precisions, floats.Sum(right), r.noise.freedom, r.floors)
	r.noise = r.noise.Stretched(max(floats.Sum(precisions)/floats.Sum(weights), 1/unknowable))
	r.penalty = r.basis.nextPenalty(r.prediction, r.noise.whitener)

	transform := r.noise.whitener
	if r.rotated {
		r.rotation = whiten.Axes(rows.Centred(r.noise.Whiten(r.fitted)))
		transform = lsq.Mul(transform, r.rotation)
	}
	r.points, r.centres = lsq.Mul(own, transform), lsq.Mul(r.fitted, transform)
	r.components = slices.Clone(r.components)
	for k, h := range r.components {
		r.components[k] = h.in(transform)
	}
	// A prediction is of no use once it is less sure than one from no predictors at all.
	useless := min(1+meanVariance(r.points), unknowable)
	r.variance, r.squares, r.unknown = make([]float64, n), make([]float64, n), make([]bool, n)
	r.measure(useless)
	if r.flexible && revise {
		r.stepSpread(right)
		r.measure(useless)
	}
	if len(r.components) > 1 {
		r.moveComponents(residuals, transform, right)
	}
	r.expected = r.expect()
	return r
}

// measure takes each row's squared residual, in units of its own variance.
func (r *regression) measure(useless float64) {
	for i, predictive := range r.predictiveVariance {
		r.unknown[i] = predictive > useless
		r.variance[i] = r.spread[i] + min(predictive, useless)
		r.squares[i] = squaredDistance(r.points.RawRowView(i), r.centres.RawRowView(i)) / r.variance[i]
	}
}

// meanVariance is that of the columns.
func meanVariance(m *mat.Dense) float64 {
	values, mean := m.RawMatrix().Data, rows.Mean(m)
	return max(floats.Dot(values, values)/float64(len(values))-floats.Dot(mean, mean)/float64(len(mean)), 0)
}

func squaredDistance(a, b []float64) (square float64) {
	for c, v := range a {
		square += (v - b[c]) * (v - b[c])
	}
	return square
}

// logDensity returns that of row i of z given the predictors of row j.
func (r regression) logDensity() func(i, j int) float64 {
	ofSquare := r.noise.LogDensity()
	m := float64(r.noise.m)
	heights := make([]float64, len(r.components))
	for k, h := range r.components {
		heights[k] = h.logWeight - m/2*math.Log(h.variance)
	}
	return func(i, j int) float64 {
		total := math.Inf(-1)
		for k, h := range r.components {
			square := h.square(r.points.RawRowView(i), r.centres.RawRowView(j), r.variance[j])
			total = logSum(total, heights[k]+ofSquare(square))
		}
		return total - m/2*math.Log(r.variance[j])
	}
}

// logSum is log(eᵃ + eᵇ).
func logSum(a, b float64) float64 {
	const negligible = -40 // Such a term is lost in rounding.
	gap := -math.Abs(a - b)
	if !(gap > negligible) {
		return max(a, b)
	}
	return max(a, b) + math.Log(1+math.Exp(gap))
}
