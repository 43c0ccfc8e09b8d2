package lsq_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

func TestAMatchNeedNotBeOneToOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) *mat.Dense {
		m := mat.NewDense(rows, cols, nil)
		m.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, m)
		return m
	}
	x := random(6, 3)
	for name, match := range map[string][]int{
		"shared rows":    {0, 0, 2, 3, 3, 5},
		"fewer rows":     {4, 1, 2, 5},
		"more rows":      {0, 1, 2, 3, 4, 5, 5, 1},
		"short of rank":  {1, 1, 1, 4, 4, 4},
		"fewer than p":   {2, 5},
		"the first rows": {0, 1, 2, 3},
		"a permutation":  {5, 4, 3, 2, 1, 0},
	} {
		y := random(len(match), 2)
		given := match
		if name == "the first rows" {
			given = nil
		}
		for _, weights := range [][]float64{nil, {0, 2, 0.5, 3, 1, 7}} {
			design := lsq.Factorize(x)
			if weights != nil {
				design = lsq.FactorizeWeighted(x, weights)
			}
			want, residual := byTheFormula(x, y, match, weights)
			require.True(t, mat.EqualApprox(want, design.Solve(y, given), 1e-9), "%s, weights %v", name, weights)
			require.InDelta(t, residual, design.Residual(y, given), 1e-9, name)
		}
	}
}

// byTheFormula writes out one equation for each row of Y, and solves them with gonum.
func byTheFormula(x, y *mat.Dense, match []int, weights []float64) (*mat.Dense, float64) {
	root := func(i int) float64 {
		if weights == nil {
			return 1
		}
		return math.Sqrt(weights[match[i]])
	}
	left := mat.NewDense(len(match), x.RawMatrix().Cols, nil)
	left.Apply(func(i, c int, _ float64) float64 { return root(i) * x.At(match[i], c) }, left)
	var right, b, residuals mat.Dense
	right.Apply(func(i, _ int, v float64) float64 { return root(i) * v }, y)
	var factors mat.SVD
	factors.Factorize(left, mat.SVDFull)
	factors.SolveTo(&b, &right, factors.Rank(1e-12))
	residuals.Mul(left, &b)
	residuals.Sub(&residuals, &right)
	return &b, mat.Norm(&residuals, 2)
}
