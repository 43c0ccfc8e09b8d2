package lsq

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func gaussian(rng *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

func requireClose(t *testing.T, want, got mat.Matrix, tolerance float64) {
	t.Helper()
	require.True(t, mat.EqualApprox(want, got, tolerance), "want\n%v\ngot\n%v", mat.Formatted(want), mat.Formatted(got))
}

func TestResidualAndInverseGram(t *testing.T) {
	x, y := mat.NewDense(3, 2, []float64{1, 0, 1, 1, 1, 2}), mat.NewDense(3, 1, []float64{0, 0, 3})
	design := Factorize(x)
	require.InDelta(t, math.Sqrt(6), design.Residual(y, []int{0, 2, 1}), 1e-12)
	require.InDeltaSlice(t, []float64{5.0 / 6, -0.5, -0.5, 0.5}, design.InverseGram().RawMatrix().Data, 1e-12)
	twice := Factorize(mat.NewDense(2, 2, []float64{1, 1, 1, 1}))
	require.InDeltaSlice(t, []float64{0.125, 0.125, 0.125, 0.125}, twice.InverseGram().RawMatrix().Data, 1e-12)
}

func TestSolveFollowsTheDirectionOfAThreeCycle(t *testing.T) {
	x := mat.NewDense(3, 1, []float64{1, 2, 4})
	y := mat.NewDense(3, 1, []float64{6, 12, 3})
	require.InDelta(t, 3, Factorize(x).Solve(y, []int{1, 2, 0}).At(0, 0), 1e-12)
}

func TestRankDeficientDesignGivesTheMinimumNormSolution(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		n := 3 + rng.IntN(40)
		x, y := gaussian(rng, n, 5), gaussian(rng, n, 2)
		for i := range n {
			x.Set(i, 4, float64(trial%4)*x.At(i, 1))
		}
		var reference mat.SVD
		require.True(t, reference.Factorize(x, mat.SVDThin))
		var want mat.Dense
		reference.SolveTo(&want, y, min(n, 4))

		design := Factorize(x)
		require.Equal(t, min(n, 4), design.Rank())
		require.Contains(t, design.Warnings()[0], "minimum-norm")
		requireClose(t, &want, design.Solve(y, nil), 1e-8)
		require.InDelta(t, design.Rank(), floats.Sum(design.Leverages()), 1e-9)
	}
}

func TestIllConditionedDesignStaysAccurate(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	x, b := gaussian(rng, 200, 4), gaussian(rng, 4, 3)
	for i := range 200 {
		x.Set(i, 3, x.At(i, 0)+1e-9*x.At(i, 3))
	}
	design := Factorize(x)
	require.Empty(t, design.Warnings())
	requireClose(t, b, design.Solve(Mul(x, b), nil), 1e-5)
}

func TestUnitsOfColumnsDoNotMatter(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	x, y := gaussian(rng, 50, 3), gaussian(rng, 50, 2)
	for _, unit := range []float64{1e-200, 1e-9, 1e9, 1e200} {
		units := mat.NewDiagDense(3, []float64{1, unit, 1})
		design := Factorize(Mul(x, units))
		require.Equal(t, 3, design.Rank())
		requireClose(t, Factorize(x).Solve(y, nil), Mul(units, design.Solve(y, nil)), 1e-10)
	}
}

func TestWeightsActAsRepeatedRows(t *testing.T) {
	x := mat.NewDense(4, 2, []float64{1, 0, 1, 1, 1, 2, 1, 5})
	y := mat.NewDense(4, 1, []float64{2, 4, 1, 100})
	repeatedX := mat.NewDense(4, 2, []float64{1, 0, 1, 0, 1, 1, 1, 2})
	repeatedY := mat.NewDense(4, 1, []float64{1, 1, 2, 4})
	weighted, repeated := FactorizeWeighted(x, []float64{2, 1, 1, 0}), Factorize(repeatedX)
	requireClose(t, repeated.Solve(repeatedY, nil), weighted.Solve(y, []int{1, 2, 0, 3}), 1e-12)
	h := repeated.Leverages()
	require.InDeltaSlice(t, []float64{2 * h[0], h[2], h[3], 0}, weighted.Leverages(), 1e-12)
}

func TestDegenerateDesigns(t *testing.T) {
	y := mat.NewDense(2, 1, []float64{1, 2})
	zero := Factorize(mat.NewDense(2, 2, nil))
	require.Zero(t, zero.Rank())
	requireClose(t, mat.NewDense(2, 1, nil), zero.Solve(y, nil), 0)
	broken := Factorize(mat.NewDense(2, 1, []float64{1, math.NaN()}))
	require.True(t, math.IsNaN(broken.Solve(y, nil).At(0, 0)))
}
