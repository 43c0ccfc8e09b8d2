package data_test

import (
	"encoding/json"
	"math"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

func TestAxesGiveEachValueOneSpelling(t *testing.T) {
	cell := data.PaperCell(100, 2, 2, 10, 3)
	for _, c := range []struct{ axis, text, want, problem string }{
		{data.H, "0.29n", "29", ""},
		{data.N, "1e3", "1000", ""},
		{data.SNR, ".inf", "inf", ""},
		{data.Design, "Gaussian", "gaussian", ""},
		{data.B, "1.0  0;0 .5", "1 0; 0 0.5", ""},
		{data.Block, "n", "", ""},
		{data.SNR, "0", "", "above 0"},
		{data.Rho, "-1", "", "strictly between"},
		{data.NoiseDF, "2", "", "above 2"},
		{data.StableRank, "2.5", "", "min(p, m) = 2"},
		{data.B, "1 0", "", "are 1×2"},
		{data.B, "1 0; 1", "", "row 2 has 1"},
		{data.B, "1 0; 0 nan", "", "norm of B"},
	} {
		got, err := data.Find(c.axis).Set(cell, setting.Value{Text: c.text, Origin: "flag"})
		if c.problem != "" {
			require.ErrorContains(t, err, c.problem)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, c.want, got.Value(c.axis))
	}
}

func TestEqualSettingsAreEqualCells(t *testing.T) {
	plain := data.PaperCell(10, 2, 3, 4, math.Inf(1))
	cell := plain.With(data.Rho, "0").With(data.Design, data.Correlated).With("later", "7")
	require.Equal(t, cell, plain.With("later", "7").With(data.Design, data.Correlated).With(data.Rho, "0"))
	require.Equal(t, plain, plain.With(data.Block, "5").With(data.Block, ""))
	require.Equal(t, cell.Drawn(), cell.With(data.SNR, "2").Drawn())
	require.NotEqual(t, cell.Drawn(), cell.With(data.H, "2").Drawn())
	require.Equal(t, "n 10, p 2, m 3, h 4, SNR inf, design correlated, rho 0, later 7", cell.String())
	text, err := json.Marshal(cell)
	require.NoError(t, err)
	var fields map[string]any
	require.NoError(t, json.Unmarshal(text, &fields))
	require.Subset(t, fields, map[string]any{"n": 10.0, "snr": "inf", "rho": 0.0, "b": "diagonal", "noise_df": nil, "later": 7.0})
}

func TestMovableAgreesWithEnumeration(t *testing.T) {
	for n := 1; n <= 10; n++ {
		for block := 1; block <= n; block++ {
			possible := map[int]bool{}
			for moved := range uint(1) << n {
				alone := false
				for rest := moved; rest > 0; rest >>= block {
					alone = alone || bits.OnesCount(rest%(1<<block)) == 1
				}
				if !alone {
					possible[bits.OnesCount(moved)] = true
				}
			}
			for h := range n + 2 {
				require.Equal(t, possible[h], data.Movable(n, h, block), "n %d, h %d, block %d", n, h, block)
			}
		}
	}
}

func TestFixedBAndItsLogDeterminant(t *testing.T) {
	cell := data.PaperCell(100, 3, 4, 0, 3).With(data.B, data.StableRankKind).With(data.StableRank, "1.5")
	require.Equal(t, []float64{1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0}, cell.FixedB().RawMatrix().Data)
	ratio, _ := cell.LogDetRatio()
	require.InDelta(t, math.Log(9*3*3)/math.Log(100), ratio, 1e-12) // σ² is 1/8.

	// σ² is 1, and I + BᵀB is [11 14; 14 21].
	ratio, _ = data.PaperCell(100, 2, 2, 0, 15).With(data.B, "1 2; 3 4").LogDetRatio()
	require.InDelta(t, math.Log(35)/math.Log(100), ratio, 1e-12)
	_, fixed := cell.With(data.B, data.Gaussian).LogDetRatio()
	require.False(t, fixed)
}

func TestFileIsFittedOnItsOwnLinks(t *testing.T) {
	// Y is 2X, plus residuals of ±1 that are orthogonal to X.
	x := mat.NewDense(4, 1, []float64{1, 1, -1, -1})
	y := mat.NewDense(4, 1, []float64{3, 1, -1, -3})
	f := data.NewFile("a.csv", "hash", x, y, []float64{5}, []float64{10})
	require.Equal(t, "n 4, p 1, m 1, h 0, SNR 4, file a.csv#hash", f.Cell().String())
	require.InDelta(t, 4, f.InUnits(f.Linked.B).At(0, 0), 1e-12)
	require.InDelta(t, 1, f.Linked.Sigma, 1e-12)
	require.InDelta(t, 40, f.Linked.SignalNorm, 1e-12)
	require.True(t, f.Right(0, 1), "rows 0 and 1 of X are identical")
	require.False(t, f.Right(0, 2))
}
