package robustlasso

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/outliers"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// These constants were set by trial.
const (
	maxRounds = 300
	// The fit has converged when a round moves the fitted values by under tolerance times σ, in root mean square.
	tolerance = 1e-3
	// sweeps is the number of passes over the predictors under one set of weights.
	sweeps = 2
)

// lasso minimises ‖Y − XB − Z‖²/2 + Σⱼ λⱼ‖Bⱼ‖ + τ Σᵢ‖Zᵢ‖. At its best Z that is Huber's loss, so each
// round weights the rows and then takes steps of a weighted group lasso. λ and τ follow σ down.
type lasso struct {
	x, y, b *mat.Dense
	rows    *outliers.Weigher
	// penalties are the λⱼ over σ.
	penalties []float64
}

func newLasso(p framework.Problem, s settings) *lasso {
	_, predictors := p.X.Dims()
	_, m := p.Y.Dims()
	l := &lasso{x: p.X, y: p.Y, b: mat.NewDense(predictors, m, nil), rows: outliers.New(p, s.c, nil)}
	// Noise alone seldom gives a predictor of length 1 a longer gradient than this.
	byChance := math.Sqrt(float64(m)) + math.Sqrt(2*math.Log(float64(predictors)))
	for j := range predictors {
		l.penalties = append(l.penalties, s.lambda*byChance*mat.Norm(p.X.ColView(j), 2))
	}
	return l
}

func (l *lasso) solve(ctx context.Context) (framework.Estimate, error) {
	n, m := l.y.Dims()
	fit := framework.Estimate{Coefficients: l.b}
	fitted := mat.NewDense(n, m, nil)
	for ; fit.Iterations < maxRounds && !fit.Converged; fit.Iterations++ {
		if err := ctx.Err(); err != nil {
			return fit, err
		}
		weights, sigma := l.rows.Weigh(fitted)
		l.descend(fitted, weights, sigma)
		next := lsq.Mul(l.x, l.b)
		step := floats.Distance(next.RawMatrix().Data, fitted.RawMatrix().Data, 2)
		fit.Converged = step <= tolerance*sigma*math.Sqrt(float64(n*m))
		fitted = next
	}
	return fit, nil
}

// descend minimises over each row of B in turn, among those that could leave 0.
func (l *lasso) descend(fitted *mat.Dense, weights []float64, sigma float64) {
	var residuals mat.Dense
	residuals.Sub(l.y, fitted)
	gradients := lsq.Mul(l.x.T(), rows.Scaled(&residuals, weights))
	active := l.active(gradients, sigma)
	if active == nil {
		return
	}
	own := rows.PickColumns(l.x, active)
	gram := lsq.Mul(rows.Scaled(own, weights).T(), own)
	next, change := make([]float64, l.b.RawMatrix().Cols), make([]float64, l.b.RawMatrix().Cols)
	for range sweeps {
		for t, j := range active {
			floats.AddScaledTo(next, gradients.RawRowView(j), gram.At(t, t), l.b.RawRowView(j))
			if excess := length(next) - sigma*l.penalties[j]; excess > 0 {
				floats.Scale(excess/length(next)/gram.At(t, t), next)
			} else {
				clear(next)
			}
			floats.SubTo(change, next, l.b.RawRowView(j))
			l.b.SetRow(j, next)
			for u, k := range active {
				floats.AddScaled(gradients.RawRowView(k), -gram.At(t, u), change)
			}
		}
	}
}

// active lists the predictors in use, and then those whose gradients most exceed their penalties: at most n more.
func (l *lasso) active(gradients *mat.Dense, sigma float64) []int {
	var entering []int
	ratios := make([]float64, len(l.penalties))
	for j, penalty := range l.penalties {
		ratios[j] = length(gradients.RawRowView(j)) / penalty
		if ratios[j] > sigma && length(l.b.RawRowView(j)) == 0 {
			entering = append(entering, j)
		}
	}
	slices.SortStableFunc(entering, func(j, k int) int { return cmp.Compare(ratios[k], ratios[j]) })
	return append(support(l.b), entering[:min(len(entering), l.x.RawMatrix().Rows)]...)
}

func length(v []float64) float64 { return floats.Norm(v, 2) }
