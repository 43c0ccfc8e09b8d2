package plugins_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/oraclemap"
)

// sensing describes Gaussian data in which h of n rows move, and the first r of Y are kept.
type sensing struct {
	n, r, p, m, h int
	snr           float64
}

func (s sensing) draw(seed int) framework.Problem {
	rng := rand.New(rand.NewPCG(uint64(seed), 1))
	normal := func(int, int, float64) float64 { return rng.NormFloat64() }
	x, b := mat.NewDense(s.n, s.p, nil), mat.NewDense(s.p, s.m, nil)
	x.Apply(normal, x)
	b.Apply(normal, b)
	perm := assign.Identity(s.n)
	moved := rng.Perm(s.n)[:s.h]
	for t, i := range moved {
		perm[i] = moved[(t+1)%s.h]
	}
	sigma := mat.Norm(b, 2) / math.Sqrt(float64(s.m)*s.snr)
	var fitted mat.Dense
	fitted.Mul(x, b)
	y := mat.NewDense(s.r, s.m, nil)
	y.Apply(func(i, c int, _ float64) float64 { return fitted.At(perm[i], c) + sigma*rng.NormFloat64() }, y)
	truth := framework.Truth{B: b, Permutation: perm[:s.r], Sigma: &sigma, H: &s.h}
	return framework.Problem{X: x, Y: y, Truth: truth}
}

func estimateOf(t *testing.T, e framework.Estimator, p framework.Problem, params framework.Params) framework.Estimate {
	t.Helper()
	estimate, err := e.Fit(t.Context(), p, params)
	require.NoError(t, err)
	return estimate
}

// gonumRefit is least squares on the matched rows, or with too few of them the minimum-norm solution.
func gonumRefit(t *testing.T, p framework.Problem, perm []int) *mat.Dense {
	matched := mat.NewDense(len(perm), p.X.RawMatrix().Cols, nil)
	for i, j := range perm {
		matched.SetRow(i, p.X.RawRowView(j))
	}
	var b mat.Dense
	require.NoError(t, b.Solve(matched, p.Y))
	return &b
}

// bestLinks tries every way of giving each row of Y its own row of X·B.
func bestLinks(p framework.Problem, bonus float64) (best []int) {
	var fitted mat.Dense
	fitted.Mul(p.X, p.Truth.B)
	most := math.Inf(-1)
	for _, perm := range combin.Permutations(p.X.RawMatrix().Rows, p.Y.RawMatrix().Rows) {
		score := 0.0
		for i, j := range perm {
			distance := floats.Distance(p.Y.RawRowView(i), fitted.RawRowView(j), 2) / *p.Truth.Sigma
			score -= distance * distance / 2
			if i == j {
				score += bonus
			}
		}
		if score > most {
			most = score
			best = perm
		}
	}
	return best
}

func TestOraclesEqualBruteForceWithFewerRowsOrMorePredictors(t *testing.T) {
	const n, h = 6, 3
	for _, r := range []int{1, 4, n} {
		for _, shape := range [][2]int{{1, 1}, {3, 1}, {2, 4}, {9, 2}, {9, 12}} {
			for seed := range 10 {
				p := sensing{n: n, r: r, p: shape[0], m: shape[1], h: h, snr: 0.7}.draw(seed)
				require.Equal(t, bestLinks(p, 0), estimateOf(t, oracle.New()[0], p, nil).Permutation)
				bonus := math.Log((n - h) * n / h)
				require.Equal(t, bestLinks(p, bonus), estimateOf(t, oraclemap.New(), p, nil).Permutation)
			}
		}
	}
}

func TestOracleMapLeavesTheKeptRowsInPlaceIfNoneMoved(t *testing.T) {
	p := sensing{n: 20, r: 8, p: 2, m: 2, snr: 1}.draw(1)
	require.Equal(t, assign.Identity(8), estimateOf(t, oraclemap.New(), p, nil).Permutation)
}

func TestOraclesRecoverOneNoiselessResponseFromHalfTheRows(t *testing.T) {
	p := sensing{n: 10000, r: 5000, p: 3, m: 1, h: 5000, snr: math.Inf(1)}.draw(1)
	for _, e := range []framework.Estimator{oracle.New()[0], oraclemap.New()} {
		require.Equal(t, p.Truth.Permutation, estimateOf(t, e, p, nil).Permutation)
	}
}

func TestOraclePiRefitsOnTheKeptRowsAndWarnsIfTheyLackRank(t *testing.T) {
	for _, c := range []struct {
		sensing
		warning string
	}{
		{sensing{n: 30, r: 12, p: 5}, ""},
		{sensing{n: 30, r: 3, p: 5}, "on the matched rows, X has rank 3 with 5 columns"},
		{sensing{n: 10, r: 7, p: 25}, "on the matched rows, X has rank 7 with 25 columns"},
		{sensing{n: 10, r: 10, p: 25}, "X has rank 10 with 25 columns"},
	} {
		c.m, c.h, c.snr = 2, 6, 10
		p := c.draw(1)
		got := estimateOf(t, oracle.New()[1], p, nil)
		require.True(t, mat.EqualApprox(gonumRefit(t, p, p.Truth.Permutation), got.Coefficients, 1e-10))
		if c.warning == "" {
			require.Empty(t, got.Warnings)
		} else {
			require.Contains(t, got.Warnings[0], c.warning)
		}
	}
}

func TestAltminRecoversFromHalfTheRows(t *testing.T) {
	for seed := range 10 {
		p := sensing{n: 400, r: 200, p: 10, m: 10, h: 100, snr: 100}.draw(seed)
		got := estimateOf(t, altmin.New(), p, nil)
		require.True(t, got.Converged)
		require.Equal(t, p.Truth.Permutation, got.Permutation)
		require.True(t, mat.EqualApprox(gonumRefit(t, p, got.Permutation), got.Coefficients, 1e-10))
	}
}

// With iterations=0 the answer is that of altmin's start, which must have the scale of Y.
func TestLinksFromFewerRowsDoNotDependOnUnits(t *testing.T) {
	p := sensing{n: 120, r: 70, p: 4, m: 6, h: 30, snr: 5}.draw(1)
	times := func(m *mat.Dense, factor float64) *mat.Dense {
		var product mat.Dense
		product.Scale(factor, m)
		return &product
	}
	params := framework.Params{"iterations": "0"}
	for _, e := range append(oracle.New(), oraclemap.New(), altmin.New()) {
		want := estimateOf(t, e, p, params)
		for _, ofX := range []float64{1e-150, 1e-7, 1, 1e7, 1e150} {
			for _, ofY := range []float64{1e-150, 1e-50, 30, 1e110, 1e150} {
				scaled := p
				scaled.X, scaled.Y = times(p.X, ofX), times(p.Y, ofY)
				scaled.Truth.B = times(p.Truth.B, ofY/ofX)
				scaled.Truth.Sigma = new(*p.Truth.Sigma * ofY)
				got := estimateOf(t, e, scaled, params)
				require.Equal(t, want.Permutation, got.Permutation, "X × %g, Y × %g", ofX, ofY)
				if want.Coefficients != nil {
					require.True(t, mat.EqualApprox(want.Coefficients, times(got.Coefficients, ofX/ofY), 1e-10))
				}
			}
		}
	}
}

func TestAltminTakesFewerRowsOfZeros(t *testing.T) {
	p := sensing{n: 20, r: 8, p: 2, m: 2, snr: 1}.draw(1)
	p.Y.Zero()
	got := estimateOf(t, altmin.New(), p, nil)
	require.Equal(t, assign.Identity(8), got.Permutation)
	require.Zero(t, mat.Norm(got.Coefficients, 2))
}
