package twostage

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

// These constants were set by trial.
const (
	maxRounds = 300
	// tolerance is the step of B, in units of σ, at which the fit has converged.
	tolerance = 1e-3
	// leastSigma, as a share of Y's root mean square, keeps τ above 0 on noiseless data.
	leastSigma = 1e-9
)

// huber minimises ‖Y − XB − Z‖²/2 + τ Σᵢ‖Zᵢ‖ with τ = c·σ·√m, by reweighting from
// start. (Alternating with a shrinkage step stalls when σ is small.) A nil
// knownSigma is estimated in each round from the residuals' lower quartile.
// A trusted row is no outlier.
func huber(
	ctx context.Context, p framework.Problem, start *mat.Dense, c float64, knownSigma *float64,
) (framework.Estimate, error) {
	x, y := p.X, p.Y
	trusted := p.Trusted()
	n, m := y.Dims()
	sigmaFloor := leastSigma * mat.Norm(y, 2) / math.Sqrt(float64(n*m))
	unitQuartile := math.Sqrt(distuv.ChiSquared{K: float64(m)}.Quantile(0.25))
	norms, weights := make([]float64, n), make([]float64, n)

	fit := framework.Estimate{Coefficients: start}
	for fit.Iterations < maxRounds && !fit.Converged {
		if err := ctx.Err(); err != nil {
			return fit, err
		}
		fitted := lsq.Mul(x, fit.Coefficients)
		for i := range norms {
			norms[i] = floats.Distance(y.RawRowView(i), fitted.RawRowView(i), 2)
		}
		sigma := sigmaFloor
		if knownSigma != nil {
			sigma = max(sigma, *knownSigma)
		} else {
			sigma = max(sigma, lowerQuartile(norms)/unitQuartile)
		}
		tau := c * sigma * math.Sqrt(float64(m))
		for i, norm := range norms {
			weights[i] = 1
			if norm > tau && (trusted == nil || !trusted[i]) {
				weights[i] = tau / norm
			}
		}
		next := lsq.FactorizeWeighted(x, weights).Solve(y, nil)
		var step mat.Dense
		step.Sub(next, fit.Coefficients)
		fit.Coefficients = next
		fit.Converged = mat.Norm(&step, 2) <= tolerance*sigma
		fit.Iterations++
	}
	return fit, nil
}

func lowerQuartile(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/4]
}
