package mixture

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

// These constants were set by trial.
const (
	maxRounds = 300
	// EM has converged when the rows' probabilities move by less than a tolerance on average,
	// and the log of the noise's scale by less than scaleTolerance times that. The rough
	// tolerance is enough to choose the tails.
	roughTolerance = 1e-3
	finalTolerance = 1e-4
	scaleTolerance = 30
	// tailPeriod is the rounds between updates of the tails and of the moved rows' density.
	tailPeriod = 4
	// leastRows, a fraction of one row, keeps α off 0 and 1, which EM could never leave.
	leastRows = 0.1
	// leastFreedom bounds 1 − leverage from below, since leaving a row out divides by it.
	leastFreedom = 1e-3
)

// These constants follow from the range and precision of float64.
const (
	// leastWeight keeps the design's rank, and is too small to bias a noiseless fit.
	leastWeight = 1e-14
	// Beyond certainLogOdds the lesser probability, e⁻⁴⁰, is lost in rounding beside 1.
	certainLogOdds = 40
	// largestProduct can still be doubled without overflow.
	largestProduct = 1e300
)

// model has row i of Y in place with probability 1 − α, and then at its fitted value
// plus noise. Otherwise it is a draw from the density of all rows.
type model struct {
	x, y   *mat.Dense
	floor  floor
	moved  *movedDensity
	noise  noise
	alpha  float64
	fitted *mat.Dense // each without its own row
	// squares are the residuals' squared lengths, in units of the noise.
	squares []float64
	// inPlace is each row's probability of being in place.
	inPlace []float64

	rounds    int
	converged bool
}

// newModel trusts every row, so that the first round is plain least squares, and has no view on α.
func newModel(p framework.Problem) *model {
	n, _ := p.Y.Dims()
	floor := newFloor(p.Y)
	rng := rand.New(rand.NewPCG(p.Seed, 0))
	return &model{
		x:       withIntercept(p.X, p.Y),
		y:       p.Y,
		floor:   floor,
		moved:   newMovedDensity(p.Y, floor, rng),
		alpha:   0.5,
		squares: make([]float64, n),
		inPlace: slices.Repeat([]float64{1}, n),
	}
}

// learn starts with Gaussian noise, under which moved rows cannot pass for its tails.
// It goes on with Student-t noise only if that fits clearly better.
func (m *model) learn(ctx context.Context) error {
	if err := m.iterate(ctx, roughTolerance, false); err != nil {
		return err
	}
	m.chooseTails()
	return m.iterate(ctx, finalTolerance, m.noise.df > 0)
}

// iterate runs EM: it fits B and the noise under the weights, and then weighs the rows anew.
// With heavy tails it also revises their degrees of freedom.
func (m *model) iterate(ctx context.Context, tolerance float64, heavy bool) error {
	n := float64(len(m.inPlace))
	m.converged = false
	for round := 0; round < maxRounds && !m.converged && !m.starved(); round++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		oldInPlace := m.inPlace
		oldVolume := m.noise.logVolume
		weights := m.noise.weights(m.inPlace, m.squares)
		design := lsq.FactorizeWeighted(m.x, weights)
		fitted := lsq.Mul(m.x, design.Solve(m.y, nil))
		m.fitted = leaveOneOut(fitted, m.y, design.Leverages())
		m.fitNoise(weights)
		if heavy && round%tailPeriod == 0 {
			m.moved.update(m.y, m.fitted, m.noise)
			m.chooseTails()
		}
		m.expect()
		m.rounds++
		rowsSettled := floats.Distance(oldInPlace, m.inPlace, 1) < tolerance*n
		noiseSettled := math.Abs(m.noise.logVolume-oldVolume) < scaleTolerance*tolerance*float64(m.noise.m)
		m.converged = rowsSettled && noiseSettled
	}
	return nil
}

// fitNoise estimates the noise from the weighted residuals, and measures them in its units.
func (m *model) fitNoise(weights []float64) {
	var residuals mat.Dense
	residuals.Sub(m.y, m.fitted)
	m.noise = fitNoise(&residuals, weights, floats.Sum(m.inPlace), m.noise.df, m.floor)
	m.squares = squaredLengths(m.noise.whiten(&residuals))
}

// expect is the E step. It fills a new slice, since callers still hold the old one.
func (m *model) expect() {
	m.inPlace = make([]float64, len(m.squares))
	m.alpha, _ = posterior(m.inPlace, m.squares, m.moved.logs, m.noise, m.alpha)
}

// posterior fills in each row's probability of being in place. It returns the next α,
// and the log-likelihood over that of every row having moved.
func posterior(inPlace, squares, movedLogs []float64, noise noise, alpha float64) (next, gain float64) {
	n := float64(len(inPlace))
	prior := math.Log((1 - alpha) / alpha)
	logDensity := noise.logDensity()
	// Each row gains log(1 + odds). Multiplying the terms up saves a logarithm for each.
	product := 1.0
	for i, square := range squares {
		logOdds := prior + logDensity(square) - movedLogs[i]
		// The odds of the less likely case cannot overflow.
		small := 0.0
		if math.Abs(logOdds) < certainLogOdds {
			small = math.Exp(-math.Abs(logOdds))
		}
		inPlace[i] = 1 / (1 + small)
		if logOdds < 0 {
			inPlace[i] *= small
		} else {
			gain += logOdds
		}
		product *= 1 + small
		if product > largestProduct {
			gain += math.Log(product)
			product = 1
		}
	}
	gain += math.Log(product)
	gain += n * math.Log(alpha)
	movedShare := 1 - floats.Sum(inPlace)/n
	return min(max(movedShare, leastRows/n), 1-leastRows/n), gain
}

// leaveOneOut removes each row's pull on its own fitted value, or a wrong link would
// confirm itself. A row that alone decides a coefficient has no residual to remove.
func leaveOneOut(fitted, y *mat.Dense, leverages []float64) *mat.Dense {
	for i, h := range leverages {
		row := fitted.RawRowView(i)
		pull := h / max(1-h, leastFreedom)
		for c, v := range y.RawRowView(i) {
			row[c] -= pull * (v - row[c])
		}
	}
	return fitted
}

// coefficients weights by the probabilities alone, not by the tails, so that a file
// without wrong links gives least squares back.
func (m *model) coefficients(x *mat.Dense) *mat.Dense {
	weights := noise{}.weights(m.inPlace, nil)
	b := lsq.FactorizeWeighted(m.x, weights).Solve(m.y, nil)
	_, p := x.Dims() // An intercept that the model added is left out.
	return mat.DenseCopyOf(b.Slice(0, p, 0, m.noise.m))
}
