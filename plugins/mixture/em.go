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

const (
	maxRounds = 300
	// tailPeriod is the rounds between updates of the tails and of the moved rows' density.
	tailPeriod = 4
	// leastWeight keeps the design's rank, and is too small to bias a noiseless fit.
	leastWeight = 1e-14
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
	squares, inPlace []float64

	rounds    int
	converged bool
}

func newModel(p framework.Problem) *model {
	n, _ := p.Y.Dims()
	floor := newFloor(p.Y)
	return &model{
		x: withIntercept(p.X, p.Y), y: p.Y, floor: floor, moved: newMovedDensity(p.Y, floor, rand.New(rand.NewPCG(p.Seed, 0))),
		alpha: 0.5, squares: make([]float64, n), inPlace: slices.Repeat([]float64{1}, n),
	}
}

// learn starts with Gaussian noise, under which moved rows cannot pass for its tails.
// It goes on with Student-t noise only if that fits clearly better.
func (m *model) learn(ctx context.Context) error {
	if err := m.iterate(ctx, 1e-3, false); err != nil {
		return err
	}
	m.chooseTails()
	return m.iterate(ctx, 1e-4, m.noise.df > 0)
}

func (m *model) iterate(ctx context.Context, tolerance float64, heavy bool) error {
	n := float64(len(m.inPlace))
	m.converged = false
	for round := 0; round < maxRounds && !m.converged && !m.starved(); round++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		before, volume := m.inPlace, m.noise.logVolume
		weights := m.noise.weights(m.inPlace, m.squares)
		design := lsq.FactorizeWeighted(m.x, weights)
		m.fitted = leaveOneOut(lsq.Mul(m.x, design.Solve(m.y, nil)), m.y, design.Leverages())
		m.fitNoise(weights)
		if heavy && round%tailPeriod == 0 {
			m.moved.update(m.y, m.fitted, m.noise)
			m.chooseTails()
		}
		m.expect()
		m.rounds++
		m.converged = floats.Distance(before, m.inPlace, 1) < tolerance*n && math.Abs(m.noise.logVolume-volume) < 30*tolerance*float64(m.noise.m)
	}
	return nil
}

func (m *model) fitNoise(weights []float64) {
	var residuals mat.Dense
	residuals.Sub(m.y, m.fitted)
	m.noise = fitNoise(&residuals, weights, floats.Sum(m.inPlace), m.noise.df, m.floor)
	m.squares = squaredLengths(m.noise.whiten(&residuals))
}

func (m *model) expect() {
	m.inPlace = make([]float64, len(m.squares))
	m.alpha, _ = posterior(m.inPlace, m.squares, m.moved.logs, m.noise, m.alpha)
}

// posterior fills in each row's probability of being in place. It returns the next α,
// and the log-likelihood over that of every row having moved.
func posterior(inPlace, squares, movedLogs []float64, noise noise, alpha float64) (next, gain float64) {
	n, prior, logDensity := float64(len(inPlace)), math.Log((1-alpha)/alpha), noise.logDensity()
	product := 1.0 // saves a logarithm for each row
	for i, square := range squares {
		logOdds, small := prior+logDensity(square)-movedLogs[i], 0.0
		if math.Abs(logOdds) < 40 {
			small = math.Exp(-math.Abs(logOdds))
		}
		if inPlace[i] = 1 / (1 + small); logOdds < 0 {
			inPlace[i] *= small
		} else {
			gain += logOdds
		}
		if product *= 1 + small; product > 1e300 || i == len(squares)-1 {
			gain, product = gain+math.Log(product), 1
		}
	}
	return min(max(1-floats.Sum(inPlace)/n, 0.1/n), 1-0.1/n), gain + n*math.Log(alpha)
}

// leaveOneOut removes each row's pull on its own fitted value, or a wrong link would
// confirm itself. A row that alone decides a coefficient has no residual to remove.
func leaveOneOut(fitted, y *mat.Dense, leverages []float64) *mat.Dense {
	for i, h := range leverages {
		row, pull := fitted.RawRowView(i), h/max(1-h, 1e-3)
		for c, v := range y.RawRowView(i) {
			row[c] -= pull * (v - row[c])
		}
	}
	return fitted
}

// coefficients weights by the probabilities alone, not by the tails, so that a file
// without wrong links gives least squares back.
func (m *model) coefficients(x *mat.Dense) *mat.Dense {
	b := lsq.FactorizeWeighted(m.x, noise{}.weights(m.inPlace, nil)).Solve(m.y, nil)
	return mat.DenseCopyOf(b.Slice(0, x.RawMatrix().Cols, 0, m.noise.m))
}
