// Package outliers weights rows as Huber's loss does, so that moved rows count for little. Fitted values
// go in, and weights and σ come out.
// Start at [Weigher.Weigh].
package outliers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework"
)

// leastSigma, as a share of Y's root mean square, keeps τ above 0 on noiseless data. It was set by trial.
const leastSigma = 1e-9

// Weigher takes a row for an outlier if its residual is longer than τ = c·σ·√m, unless it is trusted.
type Weigher struct {
	y          *mat.Dense
	trusted    []bool
	c          float64
	knownSigma *float64
	// sigmaFloor is the least σ, and unitQuartile the lower quartile of a residual's length at σ = 1.
	sigmaFloor, unitQuartile float64
}

// New prepares for a problem. A nil knownSigma is estimated from the lower quartile of the residuals' lengths.
func New(p framework.Problem, c float64, knownSigma *float64) *Weigher {
	n, m := p.Y.Dims()
	return &Weigher{
		y: p.Y, trusted: p.Trusted(), c: c, knownSigma: knownSigma,
		sigmaFloor:   leastSigma * mat.Norm(p.Y, 2) / math.Sqrt(float64(n*m)),
		unitQuartile: math.Sqrt(distuv.ChiSquared{K: float64(m)}.Quantile(0.25)),
	}
}

// Weigh gives an outlier the weight τ over its residual's length, and any other row 1.
func (w *Weigher) Weigh(fitted *mat.Dense) (weights []float64, sigma float64) {
	n, m := w.y.Dims()
	lengths, weights := make([]float64, n), make([]float64, n)
	for i := range lengths {
		lengths[i] = floats.Distance(w.y.RawRowView(i), fitted.RawRowView(i), 2)
	}
	if w.knownSigma != nil {
		sigma = *w.knownSigma
	} else {
		sigma = slices.Sorted(slices.Values(lengths))[n/4] / w.unitQuartile
	}
	sigma = max(sigma, w.sigmaFloor)
	tau := w.c * sigma * math.Sqrt(float64(m))
	for i, length := range lengths {
		weights[i] = 1
		if length > tau && (w.trusted == nil || !w.trusted[i]) {
			weights[i] = tau / length
		}
	}
	return weights, sigma
}
