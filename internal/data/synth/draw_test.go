package synth

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
)

func variants(base data.Cell) map[string]data.Cell {
	return map[string]data.Cell{
		"paper":       base,
		"rademacher":  base.With(data.Design, data.Rademacher),
		"t design":    base.With(data.Design, data.StudentT).With(data.DesignDF, "6"),
		"correlated":  base.With(data.Design, data.Correlated).With(data.Rho, "0.7"),
		"gaussian b":  base.With(data.B, data.Gaussian),
		"stable rank": base.With(data.B, data.StableRankKind).With(data.StableRank, "1.5"),
		"entries":     base.With(data.B, "1 2 3; 4 5 6; 0 0 0; -1 0 1"),
		"t noise":     base.With(data.Noise, data.StudentT).With(data.NoiseDF, "6"),
		"blocks":      base.With(data.Block, "4"),
	}
}

func noise(d *data.Dataset) []float64 {
	var w []float64
	signal := lsq.Mul(d.X, d.B)
	for i, j := range d.Permutation {
		for c, y := range d.Y.RawRowView(i) {
			w = append(w, y-signal.At(j, c))
		}
	}
	return w
}

func moved(t *testing.T, perm []int, block int) (count int) {
	t.Helper()
	for i, j := range slices.Sorted(slices.Values(perm)) {
		if i != j || block > 0 && i/block != perm[i]/block {
			t.Fatalf("not a permutation within blocks of %d: %v", block, perm)
		}
		if perm[i] != i {
			count++
		}
	}
	return count
}

// Stored results depend on these values. If they must change, raise Version.
func TestStreamsArePinned(t *testing.T) {
	require.Equal(t, 1, Version)
	want := map[string]string{
		"blocks":      "-6.314395942 -1.117738625 [3 1 2 0 5 7 6 4] 829256174",
		"correlated":  "-6.886087100 -2.440682827 [4 3 2 5 0 1 6 7] 829256174",
		"entries":     "-6.314395942 -28.360542700 [4 3 2 5 0 1 6 7] 829256174",
		"gaussian b":  "-6.314395942 3.326646585 [4 3 2 5 0 1 6 7] 829256174",
		"paper":       "-6.314395942 -1.117738625 [4 3 2 5 0 1 6 7] 829256174",
		"rademacher":  "0.000000000 -5.291317183 [4 3 2 5 0 1 6 7] 829256174",
		"stable rank": "-6.314395942 -0.713209064 [4 3 2 5 0 1 6 7] 829256174",
		"t design":    "-6.942115581 -4.043646787 [4 3 2 5 0 1 6 7] 829256174",
		"t noise":     "-6.314395942 0.044905152 [4 3 2 5 0 1 6 7] 829256174",
	}
	for name, cell := range variants(data.PaperCell(8, 4, 3, 5, 2)) {
		d := Draw(cell, 1, 2)
		got := fmt.Sprintf("%.9f %.9f %v %d", mat.Sum(d.X), mat.Sum(d.Y), d.Permutation, d.EstimatorSeed)
		require.Equal(t, want[name], got, name)
	}
}

func TestEveryGeneratorHasItsSNRAndH(t *testing.T) {
	for name, cell := range variants(data.PaperCell(40_000, 4, 3, 1001, 2.5)) {
		d := Draw(cell, 1, 0)
		snr := math.Pow(mat.Norm(d.B, 2), 2) / (3 * stat.Variance(noise(d), nil))
		require.InEpsilon(t, 2.5, snr, 0.03, name)
		require.Equal(t, 1001, moved(t, d.Permutation, cell.Count(data.Block)), name)

		var covariance mat.SymDense
		stat.CovarianceMatrix(&covariance, d.X, nil)
		for j := range 4 {
			require.InDelta(t, 1, covariance.At(j, j), 0.05, name)
			require.InDelta(t, math.Pow(cell.Number(data.Rho), float64(j)), covariance.At(0, j), 0.05, name)
		}
	}
}

func TestStudentTHasItsDistribution(t *testing.T) {
	cell := variants(data.PaperCell(20_000, 4, 3, 0, 1))["t design"]
	values := slices.Sorted(slices.Values(Draw(cell, 1, 0).X.RawMatrix().Data))
	reference := distuv.StudentsT{Sigma: math.Sqrt(4.0 / 6), Nu: 6}
	for _, p := range []float64{0.001, 0.05, 0.3, 0.5, 0.8, 0.999} {
		standardError := math.Sqrt(p * (1 - p) / float64(len(values)))
		require.InDelta(t, p, reference.CDF(values[int(p*float64(len(values)))]), 4*standardError)
	}
}

func TestStableRank(t *testing.T) {
	stableRank := func(cell data.Cell) float64 {
		b := Draw(cell, 1, 0).B
		var svd mat.SVD
		require.True(t, svd.Factorize(b, mat.SVDNone))
		return math.Pow(mat.Norm(b, 2)/svd.Values(nil)[0], 2)
	}
	cell := data.PaperCell(20, 9, 6, 0, 1)
	require.InDelta(t, 6, stableRank(cell), 1e-12)
	for _, want := range []float64{1, 1.3, 4, 6} {
		cell = cell.With(data.B, data.StableRankKind).With(data.StableRank, fmt.Sprint(want))
		require.InDelta(t, want, stableRank(cell), 1e-12)
	}
}

func TestACurveOverSNRSharesItsDraws(t *testing.T) {
	a, b := Draw(data.PaperCell(30, 4, 3, 10, 1), 5, 7), Draw(data.PaperCell(30, 4, 3, 10, 4), 5, 7)
	require.Equal(t, a.X, b.X)
	require.Equal(t, a.Permutation, b.Permutation)
	for i, w := range noise(a) {
		require.InDelta(t, w/2, noise(b)[i], 1e-12)
	}
	require.Equal(t, a.X, Draw(data.PaperCell(30, 4, 9, 2, 1), 5, 7).X)
	require.NotEqual(t, a.X, Draw(data.PaperCell(30, 4, 3, 10, 1), 5, 8).X)
	require.NotEqual(t, a.X, Draw(data.PaperCell(30, 4, 3, 10, 1), 6, 7).X)
	require.Equal(t, make([]float64, 90), noise(Draw(data.PaperCell(30, 4, 3, 10, math.Inf(1)), 5, 7)))
}

func TestMovesAreUniform(t *testing.T) {
	// 4 of 5 rows: 5 choices, each with 9 derangements.
	const kinds, each = 45, 200
	counts := map[string]float64{}
	for trial := range kinds * each {
		counts[fmt.Sprint(Draw(data.PaperCell(5, 1, 1, 4, 1), 1, trial).Permutation)]++
	}
	require.Len(t, counts, kinds)
	var chiSquare float64
	for _, count := range counts {
		chiSquare += (count - each) * (count - each) / each
	}
	require.Less(t, chiSquare, distuv.ChiSquared{K: kinds - 1}.Quantile(0.999))
}

func TestEveryMovableCountCanBeDrawn(t *testing.T) {
	for n := 2; n <= 14; n++ {
		for block := 1; block < n; block++ {
			for h := range n + 1 {
				if cell := data.PaperCell(n, 1, 1, h, 1); data.Movable(n, h, block) {
					cell = cell.With(data.Block, fmt.Sprint(block))
					require.Equal(t, h, moved(t, Draw(cell, 1, 0).Permutation, block))
				}
			}
		}
	}
	require.False(t, data.Movable(10, 3, 2))
	require.False(t, data.Movable(10, 10, 3))
	require.True(t, data.Movable(10, 9, 3))
}
