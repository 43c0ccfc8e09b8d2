package plugins_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/plugins/admm"
	"github.com/unshuffle/unshuffle/plugins/mixture"
	"github.com/unshuffle/unshuffle/plugins/ml"
	"github.com/unshuffle/unshuffle/plugins/naive"
	"github.com/unshuffle/unshuffle/plugins/oraclemap"
)

func fit(t *testing.T, e framework.Estimator, d *data.Dataset) framework.Estimate {
	t.Helper()
	return configured{e, nil}.fit(t, d)
}

// residual goes through gonum, so that it shares no code with the estimators.
func residual(t *testing.T, d *data.Dataset, perm []int) float64 {
	linked := mat.DenseCopyOf(d.X)
	for i, j := range perm {
		linked.SetRow(i, d.X.RawRowView(j))
	}
	var b, gap mat.Dense
	require.NoError(t, b.Solve(linked, d.Y))
	gap.Mul(linked, &b)
	gap.Sub(&gap, d.Y)
	return mat.Norm(&gap, 2)
}

func TestMLIsBruteForceAndNoRivalFitsBetter(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {2, 1}, {1, 3}, {3, 4}} {
		cell := data.PaperCell(6, shape[0], shape[1], 4, 3)
		cell = cell.With(data.B, data.Gaussian)
		for trial := range 10 {
			d := synth.Draw(cell, 1, trial)
			best, least := []int(nil), math.Inf(1)
			for _, perm := range combin.Permutations(6, 6) {
				if r := residual(t, d, perm); r < least {
					best, least = perm, r
				}
			}
			require.Equal(t, best, fit(t, ml.New(), d).Permutation)
			for _, rival := range []framework.Estimator{core["onestep"], core["altmin"], core["twostage"], core["oracle-b"], admm.New(), naive.New(), mixture.New(), oraclemap.New()} {
				require.LessOrEqual(t, least, residual(t, d, fit(t, rival, d).Permutation))
			}
		}
	}
}

func TestMLSearchesTenRowsAndDeclinesEleven(t *testing.T) {
	d := synth.Draw(data.PaperCell(10, 2, 1, 10, math.Inf(1)), 1, 0)
	require.Equal(t, d.Permutation, fit(t, ml.New(), d).Permutation)
	require.Contains(t, fit(t, ml.New(), synth.Draw(data.PaperCell(11, 2, 1, 2, 5), 1, 0)).NotApplicable, "NP-hard")
}

func TestADMMKeepsTheBetterStartAndReportsItsCap(t *testing.T) {
	with := func(d *data.Dataset, name, value string) framework.Estimate {
		return configured{admm.New(), framework.Params{name: value}}.fit(t, d)
	}
	capped := 0
	for trial := range 5 {
		for _, cell := range []data.Cell{data.PaperCell(100, 10, 10, 25, 2), data.PaperCell(100, 5, 5, 100, 1e4)} {
			d := synth.Draw(cell, 1, trial)
			both := fit(t, admm.New(), d)
			require.True(t, both.Converged)
			require.Equal(t, min(residual(t, d, with(d, "start", "sort").Permutation), residual(t, d, with(d, "start", "identity").Permutation)), residual(t, d, both.Permutation))
			if cell.H == cell.N {
				require.Equal(t, d.Permutation, both.Permutation, "the sorted start solves a full shuffle")
			}
			if short := with(d, "iterations", "1"); !short.Converged {
				require.Equal(t, 1, short.Iterations)
				capped++
			}
		}
	}
	require.Positive(t, capped)
}

func TestOracleMapIsThePosteriorMode(t *testing.T) {
	for trial := range 20 {
		d := synth.Draw(data.PaperCell(6, 2, 2, 2, 2), 1, trial)
		signal, best, most := lsq.Mul(d.X, d.B), []int(nil), 0.0
		for _, perm := range combin.Permutations(6, 6) {
			posterior := 1.0
			for i, j := range perm {
				var gap mat.VecDense
				gap.SubVec(d.Y.RowView(i), signal.RowView(j))
				posterior *= math.Exp(-mat.Dot(&gap, &gap)/2/d.Sigma/d.Sigma) * map[bool]float64{true: 4.0 / 6, false: 2.0 / 6 / 6}[i == j]
			}
			if posterior > most {
				best, most = perm, posterior
			}
		}
		require.Equal(t, best, fit(t, oraclemap.New(), d).Permutation)
	}
}

func TestNaiveIsLeastSquaresOnTheLinksAsGiven(t *testing.T) {
	d := synth.Draw(data.PaperCell(30, 3, 2, 10, 5), 1, 0)
	var want mat.Dense
	require.NoError(t, want.Solve(d.X, d.Y))
	got := fit(t, naive.New(), d)
	require.Equal(t, assign.Identity(30), got.Permutation)
	require.True(t, mat.EqualApprox(&want, got.Coefficients, 1e-12))
}
