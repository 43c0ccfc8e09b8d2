package evidence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

func gaussian(rng *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

func TestChanceStaysUnderTheBound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{{6, 2, 1}, {12, 3, 5}, {100, 10, 4}} {
		var passes float64
		for range 2000 {
			if OfRegression(gaussian(rng, shape[0], shape[1]), gaussian(rng, shape[0], shape[2])) > math.Log(10) {
				passes++
			}
		}
		require.Less(t, passes/2000, 0.1, shape)
		require.Positive(t, passes, "the bound is not idle")
	}
}

func TestTheBestOfAllPermutationsIsNoEvidenceUnlessItIsTrue(t *testing.T) {
	const n = 6
	rng := rand.New(rand.NewPCG(3, 4))
	parts := [][]int{assign.Identity(n)}
	for range 20 {
		x, y := gaussian(rng, n, 1), gaussian(rng, n, 1)
		design := lsq.Factorize(x)
		for _, perm := range combin.Permutations(n, n) {
			require.Less(t, OfLinks(x, y, design, parts, perm), Convincing)
		}
		y.Scale(1e-6, y)
		y.Add(y, x)
		require.Greater(t, OfLinks(x, y, design, parts, parts[0]), Convincing)
	}
}
