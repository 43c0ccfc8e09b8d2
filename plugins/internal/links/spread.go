package links

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// trend has a constant, the leading fitted value and its square, with a prior of this precision on the two slopes.
// It is level beyond the usual values, so that a far row is not extrapolated to.
func (r regression) trend(precision float64) basis {
	const usual = 2.5
	values := standardised(mat.Col(nil, 0, r.centres))
	columns := mat.NewDense(len(values), 3, nil)
	for i, v := range values {
		v = min(max(v, -usual), usual)
		row := columns.RawRowView(i)
		row[0], row[1], row[2] = 1, v, v*v
	}
	return basis{columns: columns, terms: []term{{}, {precision: precision}, {precision: precision}}}
}

// spreadBasis has the terms of the log variance.
func (r regression) spreadBasis() basis { return r.trend(1).beside(r.uneven) }

// slopes has the derivatives of each row's log density in its whitened fitted values, and in its log variance.
func (r regression) slopes() (inMean *mat.Dense, inSpread []float64) {
	e := r.expect()
	inMean, inSpread = rows.Less(r.points, r.centres, e.offsets), make([]float64, len(r.variance))
	residual := make([]float64, r.noise.m)
	for i, variance := range r.variance {
		floats.SubTo(residual, r.points.RawRowView(i), r.centres.RawRowView(i))
		floats.Scale(e.precisions[i]/variance, inMean.RawRowView(i))
		inSpread[i] = (floats.Dot(inMean.RawRowView(i), residual) - float64(r.noise.m)) / 2
	}
	return inMean, inSpread
}

// stepSpread is a step of Fisher's scoring for the log variance.
func (r *regression) stepSpread(right []float64) {
	const widest = 5 // A factor of e⁵ either way keeps the fit from resting on a few rows.
	_, slopes := r.slopes()
	m, freedom := float64(r.noise.m), float64(r.noise.freedom)
	information := m / 2 * freedom / (freedom + m + 2)
	for _, h := range r.components { // A component also moves with the spread.
		information += math.Exp(h.logWeight) * floats.Dot(h.offset, h.offset) / h.variance / 4
	}
	working, weights := slopes, make([]float64, len(right))
	for i, slope := range slopes {
		part := r.spread[i] / r.variance[i]
		working[i] = math.Log(r.spread[i]) + slope/information/part
		weights[i] = right[i] * information * part * part
	}
	b := r.spreadBasis()
	p := b.predict(rows.Column(working), weights, r.unevenPenalty, nil)
	r.unevenPenalty = b.nextPenalty(p, rows.Identity(1))
	r.spread = p.fitted.RawMatrix().Data
	level := stat.Mean(r.spread, right) // The noise's scale has the level.
	for i, log := range r.spread {
		r.spread[i] = math.Exp(min(max(log-level, -widest), widest))
	}
}
