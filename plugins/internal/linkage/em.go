package linkage

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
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
	// leastFreedom bounds 1 − leverage from below, since leaving a row out divides by it.
	leastFreedom = 1e-3
)

// leastWeight keeps the design's rank, and is too small to bias a noiseless fit.
const leastWeight = 1e-14

// learn runs EM from least squares. If that finds most rows moved, the sums over blocks may be the
// better start, and the likelier result is kept.
func (d *Data) learn(ctx context.Context) (*Model, error) {
	m := d.newModel()
	if err := m.converge(ctx); err != nil {
		return nil, err
	}
	collapsed := m.collapsed()
	if !d.told() || !collapsed && !m.mostlyMoved() {
		return m, nil
	}
	other := d.modelFromSums()
	if other == nil || other.starved() {
		return m, nil
	}
	if err := other.converge(ctx); err != nil {
		return nil, err
	}
	if !other.collapsed() && (collapsed || other.logLikelihood() > m.logLikelihood()) {
		return other, nil
	}
	return m, nil
}

// converge starts with Gaussian noise, under which moved rows cannot pass for its tails.
// It goes on with Student-t noise only if that fits clearly better.
func (m *Model) converge(ctx context.Context) error {
	if err := m.iterate(ctx, roughTolerance, false); err != nil {
		return err
	}
	if m.told() && !m.starved() {
		m.updateMoved()
	}
	m.chooseTails()
	return m.iterate(ctx, finalTolerance, m.noise.df > 0 || m.told())
}

// iterate runs EM: it fits B and the noise under the weights, and then weighs the rows anew.
// If it is to revise, it also renews the moved rows' density and any heavy tails.
func (m *Model) iterate(ctx context.Context, tolerance float64, revise bool) error {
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
		m.pulls = design.Leverages()
		m.fitted = leaveOneOut(fitted, m.y, m.pulls)
		m.fitNoise(weights)
		if revise && round%tailPeriod == 0 {
			m.updateMoved()
			if m.noise.df > 0 {
				m.chooseTails()
			}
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
func (m *Model) fitNoise(weights []float64) {
	var residuals mat.Dense
	residuals.Sub(m.y, m.fitted)
	m.noise = fitNoise(&residuals, weights, floats.Sum(m.inPlace), m.noise.df, m.floor)
	m.squares = rows.SquaredLengths(m.noise.whiten(&residuals))
}

// measure only takes the residuals in the units of the noise as it is.
func (m *Model) measure() {
	var residuals mat.Dense
	residuals.Sub(m.y, m.fitted)
	m.squares = rows.SquaredLengths(m.noise.whiten(&residuals))
}

// expect is the E step. It fills a new slice, since callers still hold the old one.
func (m *Model) expect() {
	m.inPlace = make([]float64, len(m.squares))
	m.prior, _ = m.prior.posterior(m.inPlace, m.squares, m.moved.logs, m.noise)
}

// gain is the log-likelihood over that of every row having moved.
func (m *Model) gain() float64 {
	_, gain := m.prior.posterior(make([]float64, len(m.squares)), m.squares, m.moved.logs, m.noise)
	return gain
}

func (m *Model) logLikelihood() float64 { return m.gain() + floats.Sum(m.moved.logs) }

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
