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

// unknowable is a doubt at which a prediction says nothing, however small the noise.
const unknowable = 1e4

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

	penalty float64
	effects *mat.Dense
	prediction
	noise Noise
	humps []hump
	// spread is each row's variance about its true mean, as a multiple of the noise's. Variance adds the doubt.
	spread, variance []float64
	// unknown marks the rows that the others cannot predict, as when a row has a level to itself.
	unknown []bool
	// points and centres are what must match: z less all that stays with it, and the fitted values.
	// Both are in units of the noise.
	points, centres *mat.Dense
	// rotation, if they are rotated, has taken them to the principal axes of the centres, the longest first.
	rotation *mat.Dense
	squares  []float64
}

func newRegression(z *mat.Dense, floors []float64, b basis) regression {
	n, m := z.Dims()
	return regression{
		z: z, floors: floors, basis: b, penalty: 1,
		noise: Noise{m: m, freedom: gaussian}, humps: []hump{newHump(m, 1, 1)},
		spread: rows.Ones(n), squares: make([]float64, n),
	}
}

// forget lets go of what the next step does not read, which on a long file is most of the memory.
func (r *regression) forget() {
	r.fitted, r.staying, r.doubt, r.points, r.centres, r.variance = nil, nil, nil, nil, nil, nil
}

// stepped is an M step under the rows' probabilities of being right. Only a revision takes the leverages anew.
func (r regression) stepped(right []float64, revise bool) regression {
	n := len(right)
	weights, precisions := make([]float64, n), make([]float64, n)
	for i, w := range right {
		weights[i] = w * r.noise.discount(r.squares[i])
		precisions[i] = weights[i] / r.spread[i]
	}
	if revise {
		r.reach = nil
	}
	r.prediction = r.basis.predict(rows.Less(r.z, r.effects), precisions, r.penalty, r.reach)
	// A probability is no precision: if all are small, the predictions are as sure as if all were 1.
	floats.Scale(floats.Dot(right, precisions)/floats.Sum(precisions), r.doubt)
	own := rows.Less(r.z, r.staying)
	if r.blocks != nil {
		r.effects = blockEffects(rows.Less(own, r.fitted), precisions, r.blocks)
		own.Sub(own, r.effects)
	}
	for i := range weights {
		precisions[i] = weights[i] / (r.spread[i] + r.doubt[i])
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
	r.humps = slices.Clone(r.humps)
	for k, h := range r.humps {
		r.humps[k] = h.in(transform)
	}
	// A prediction is of no use once it is less sure than one from no predictors at all.
	useless := min(1+meanVariance(r.points), unknowable)
	r.variance, r.squares, r.unknown = make([]float64, n), make([]float64, n), make([]bool, n)
	r.measure(useless)
	if r.flexible {
		r.spread = r.nextSpread(right)
		r.measure(useless)
	}
	// The humps overlap, so their EM is slow, and takes a step for each of them.
	for step := 0; len(r.humps) > 1 && step < len(r.humps); step++ {
		r.moveHumps(residuals, transform, right)
	}
	return r
}

// measure takes each row's squared residual, in units of its own variance.
func (r *regression) measure(useless float64) {
	for i, doubt := range r.doubt {
		r.unknown[i] = doubt > useless
		r.variance[i] = r.spread[i] + min(doubt, useless)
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

// trend has a constant, the leading fitted value and its square. It is level beyond the usual values,
// so that a far row's spread is not extrapolated.
func (r regression) trend() *mat.Dense {
	const usual = 2.5
	values := standardised(mat.Col(nil, 0, r.centres))
	trend := mat.NewDense(len(values), 3, nil)
	for i, v := range values {
		v = min(max(v, -usual), usual)
		row := trend.RawRowView(i)
		row[0], row[1], row[2] = 1, v, v*v
	}
	return trend
}

// nextSpread is a scoring step for a log variance that is quadratic in the leading fitted value.
func (r regression) nextSpread(right []float64) []float64 {
	const widest = 5 // A factor of e⁵ either way keeps the fit from resting on a few rows.
	m := float64(r.noise.m)
	working, weights := make([]float64, len(right)), make([]float64, len(right))
	for i, square := range r.squares {
		part := r.spread[i] / r.variance[i]
		working[i] = math.Log(r.spread[i]) + (r.noise.discount(square)*square/m-1)/part
		weights[i] = right[i] * part * part
	}
	// Each row has the information m/2, so this ridge is a standard Gaussian prior on the slopes.
	spread := smoothed(r.trend(), working, weights, 2/m)
	level := floats.Dot(spread, right) / floats.Sum(right) // The noise's scale has the level.
	for i, log := range spread {
		spread[i] = math.Exp(min(max(log-level, -widest), widest))
	}
	return spread
}

// smoothed is the weighted regression of some values on a trend, with a ridge on all but its constant.
func smoothed(trend *mat.Dense, values, weights []float64, ridge float64) []float64 {
	gram := lsq.Gram(trend, weights)
	for j := 1; j < gram.RawMatrix().Cols; j++ {
		gram.Set(j, j, gram.At(j, j)+ridge)
	}
	weighted := floats.MulTo(make([]float64, len(values)), values, weights)
	moments := lsq.Mul(mat.NewDense(1, len(values), weighted), trend)
	root := lsq.InverseRoot(gram)
	return lsq.Mul(trend, lsq.Mul(root, lsq.Mul(moments, root).T())).RawMatrix().Data
}

// logDensity returns that of row i of z given the predictors of row j.
func (r regression) logDensity() func(i, j int) float64 {
	ofSquare := r.noise.LogDensity()
	m := float64(r.noise.m)
	return func(i, j int) float64 {
		total := math.Inf(-1)
		for _, h := range r.humps {
			variance := h.variance * r.variance[j]
			square := h.square(r.points.RawRowView(i), r.centres.RawRowView(j), r.variance[j])
			total = logSum(total, h.logWeight+ofSquare(square)-m/2*math.Log(variance))
		}
		return total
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
