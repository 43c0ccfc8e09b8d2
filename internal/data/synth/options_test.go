package synth

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/internal/data"
)

func TestSigmaGivesTheNoiseOfTheSNRThatItEquals(t *testing.T) {
	// With B = I in four dimensions, an SNR of 16 is a σ of 1/4.
	bySNR := data.PaperCell(30, 4, 4, 10, 16)
	bySigma := bySNR.With(data.SNR, "").With(data.Sigma, "0.25")
	require.Equal(t, Draw(bySNR, 1, 0), Draw(bySigma, 1, 0))
	require.Zero(t, floats.Norm(noise(Draw(bySigma.With(data.Sigma, "0"), 1, 0)), 2))
}

func TestAUniformDesignWithAMean(t *testing.T) {
	cell := data.PaperCell(20_000, 2, 1, 0, 1).With(data.Design, data.Uniform).With(data.Mean, "3")
	d := Draw(cell, 1, 0)
	x := d.X.RawMatrix().Data
	mean, variance := stat.MeanVariance(x, nil)
	require.InDeltaSlice(t, []float64{3, 1, 3 - math.Sqrt(3), 3 + math.Sqrt(3)}, []float64{mean, variance, slices.Min(x), slices.Max(x)}, 0.02)
	require.InDelta(t, 0, stat.Mean(noise(d), nil), 0.03, "Y comes from the shifted X")
}

func TestAUniformShuffleGivesEveryPermutationAlike(t *testing.T) {
	cell := data.PaperCell(4, 1, 1, 4, 1).With(data.Shuffle, data.Uniform)
	for block, permutations := range map[string]int{"": 24, "2": 4} {
		counts := map[string]float64{}
		for trial := range 300 * permutations {
			d := Draw(cell.With(data.Block, block), 1, trial)
			counts[fmt.Sprint(d.Permutation)]++
			require.Equal(t, moved(t, d.Permutation, cell.With(data.Block, block).Count(data.Block)), d.H)
		}
		require.Len(t, counts, permutations)
		for _, count := range counts {
			require.InDelta(t, 300, count, 70) // This is four standard deviations.
		}
	}
}

func TestASparseBHasItsRowsAnywhere(t *testing.T) {
	cell := data.PaperCell(10, 30, 2, 0, 1).With(data.B, data.Sparse).With(data.Sparsity, "3")
	everUsed := map[int]bool{}
	for trial := range 100 {
		b, used := Draw(cell, 1, trial).B, 0
		for row := range 30 {
			if floats.Norm(b.RawRowView(row), 2) > 0 {
				used++
				everUsed[row] = true
			}
		}
		require.Equal(t, 3, used)
	}
	require.Len(t, everUsed, 30)
}

func TestUnmatchedRowsAreDroppedFromTheSameDraw(t *testing.T) {
	cell := data.PaperCell(20, 3, 2, 10, 5)
	whole, short := Draw(cell, 1, 0), Draw(cell.With(data.Unmatched, "6"), 1, 0)
	require.Equal(t, whole.X, short.X)
	require.Equal(t, whole.Permutation[:14], short.Permutation)
	require.Equal(t, whole.Y.RawMatrix().Data[:28], short.Y.RawMatrix().Data)
}

func TestForeignRowsReplaceResponsesOfTheSameDraw(t *testing.T) {
	cell := data.PaperCell(400, 3, 2, 100, 1e6).With(data.Unmatched, "40")
	whole, got := Draw(cell, 1, 0), Draw(cell.With(data.Foreign, "90").With(data.Trusted, "50"), 1, 0)
	var foreign, squares float64
	for i, j := range got.Permutation {
		if j >= 0 {
			require.Equal(t, []any{whole.Permutation[i], whole.Y.RawRowView(i)}, []any{j, got.Y.RawRowView(i)})
			continue
		}
		require.False(t, got.Trusted()[i])
		require.NotEqual(t, whole.Y.RawRowView(i), got.Y.RawRowView(i))
		foreign, squares = foreign+1, squares+got.Y.At(i, 0)*got.Y.At(i, 0)
	}
	require.InDelta(t, 90, foreign, 0)
	require.InDelta(t, 1, squares/foreign, 0.45)
}

func TestAnOrthogonalBHasOrthonormalColumnsThatFavourNoDirection(t *testing.T) {
	const trials = 400
	cell := data.PaperCell(10, 4, 3, 0, 1).With(data.B, data.Orthogonal)
	sum := mat.NewDense(4, 3, nil)
	for trial := range trials {
		b := Draw(cell, 1, trial).B
		var gram mat.Dense
		gram.Mul(b.T(), b)
		require.InDeltaSlice(t, []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, gram.RawMatrix().Data, 1e-14)
		sum.Add(sum, b)
	}
	// Each entry has a variance of 1/p, so its sum has a standard deviation of 10.
	require.InDeltaSlice(t, make([]float64, 12), sum.RawMatrix().Data, 40)
}
