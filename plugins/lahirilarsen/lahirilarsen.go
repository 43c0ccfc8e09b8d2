// Package lahirilarsen removes the bias of wrong links from least squares, given their number.
// It finds no permutation.
package lahirilarsen

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/infer"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rescale"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const (
	// leastFreedom bounds 1 − leverage from below, for a row that alone decides a coefficient.
	leastFreedom = 1e-3
	// A sandwich over blocks needs so many of them, by the usual rules of thumb.
	fewestUnits, unitsPerPredictor = 40, 10
)

// New returns the estimator.
func New() framework.Estimator { return rescale.Wrap(estimator{}) }

type estimator struct{}

func (estimator) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{
		Name:     "lahiri-larsen",
		Summary:  "Least squares of Y on the expected ΠX, with sandwich standard errors",
		Citation: "Lahiri and Larsen 2005",
		Revision: "1",
		Needs:    framework.Needs{H: true},
		Uses:     []string{framework.Blocks, framework.Trusted, framework.Binomial, framework.Poisson, framework.Gamma},
	}, nil
}

// Fit regresses Y on E[Π]·X, which is unbiased since E[Y] = E[Π]·X·B.
func (estimator) Fit(_ context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	parts := p.Partition().Parts(p.X.RawMatrix().Rows)
	if p.Family() != framework.Gaussian {
		d := given.New(p)
		solution := outcome.ByMoments(d, chancesOfMoving(parts, *p.Truth.H, d.Rows()))
		if solution.Unbounded {
			return framework.Estimate{NotApplicable: outcome.NoneFinite}, nil
		}
		return infer.OfFamily(d, solution)
	}
	expected := expectedRows(p.X, parts, *p.Truth.H)
	design := lsq.Factorize(expected)
	b := design.Solve(p.Y, nil)
	fit := framework.Estimate{Coefficients: b, Warnings: design.Warnings()}
	if n, cols := p.X.Dims(); design.Rank() == cols && n > cols {
		fit.StandardErrors = sandwich(expected, p.Y, b, design, parts)
	}
	return fit, nil
}

// chancesOfMoving shares the h moves evenly among the rows that can move.
func chancesOfMoving(parts [][]int, h, n int) []float64 {
	chances := make([]float64, n)
	chance := float64(h) / float64(rows.Movable(parts))
	for _, part := range parts {
		for t := 0; len(part) > 1 && t < len(part); t++ {
			chances[part[t]] = chance
		}
	}
	return chances
}

// expectedRows shares the h moves evenly among the rows that can move. Such a row goes to any
// other of its part with equal chance.
func expectedRows(x *mat.Dense, parts [][]int, h int) *mat.Dense {
	movable := rows.Movable(parts)
	expected := mat.DenseCopyOf(x)
	deviations := rows.Deviations(x, parts)
	for _, part := range parts {
		if len(part) == 1 {
			continue
		}
		// The mean of the other rows lies size/(size − 1) deviations away.
		size := float64(len(part))
		shrinkage := float64(h) / float64(movable) * size / (size - 1)
		for _, i := range part {
			floats.AddScaled(expected.RawRowView(i), -shrinkage, deviations.RawRowView(i))
		}
	}
	return expected
}

// sandwich lets each row have its own variance, since a moved one has more. Dividing a residual
// by √(1 − leverage) makes up for the row's influence on the fit.
func sandwich(x, y, b *mat.Dense, design *lsq.Design, parts [][]int) *mat.Dense {
	influence := lsq.Mul(x, design.InverseGram())
	leverages := design.Leverages()
	residuals := lsq.Mul(x, b)
	residuals.Apply(func(i, c int, fitted float64) float64 {
		return (y.At(i, c) - fitted) / math.Sqrt(max(1-leverages[i], leastFreedom))
	}, residuals)
	n, p := x.Dims()
	variances := mat.NewDense(p, y.RawMatrix().Cols, nil)
	for _, part := range parts {
		directions, own := rows.Pick(influence, part), rows.Pick(residuals, part)
		var squares *mat.Dense
		// The moves within a block offset each other, which only a sum over the block shows.
		// That takes many blocks, so a large one counts row by row.
		if len(part)*max(fewestUnits, unitsPerPredictor*p) <= n {
			squares = lsq.Mul(directions.T(), own)
			squares.MulElem(squares, squares)
		} else {
			directions.MulElem(directions, directions)
			own.MulElem(own, own)
			squares = lsq.Mul(directions.T(), own)
		}
		variances.Add(variances, squares)
	}
	variances.Apply(func(_, _ int, variance float64) float64 { return math.Sqrt(variance) }, variances)
	return variances
}
