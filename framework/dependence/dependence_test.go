package dependence_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/dependence"
)

func TestFindTellsBlocksFromNeighboursFromNothing(t *testing.T) {
	const n = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	blocks := make([]int, n)
	for i := range blocks {
		blocks[i] = i % 25
	}
	find := func(residual func(i int, last float64) float64) dependence.Finding {
		values := make([]float64, n+1)
		for i := range n {
			values[i+1] = residual(i, values[i]) + rng.NormFloat64()
		}
		residuals := mat.NewDense(n, 1, values[1:])
		return dependence.Find(residuals, residuals, slices.Repeat([]float64{1}, n), blocks)
	}
	for range 50 {
		require.Nil(t, find(func(int, float64) float64 { return 0 }).Groups)
	}
	require.Equal(t, blocks, find(func(i int, _ float64) float64 { return float64(blocks[i]*7%5) / 3 }).Groups)
	serial := find(func(_ int, last float64) float64 { return 0.8 * last })
	require.Contains(t, serial.Cause, "neighbouring")
	require.True(t, slices.IsSorted(serial.Groups))
	require.InDelta(t, 22, slices.Max(serial.Groups), 8)
}
