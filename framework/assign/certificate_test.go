package assign

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestPricesProveTheOptimum(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	const n = 400
	for _, k := range []int{2, 5, 20} {
		s := Scores{Left: gaussian(rng, n, k), Right: gaussian(rng, n, k)}
		p := normalize(s).centred()
		solved, err := augment(t.Context(), p)
		require.NoError(t, err)
		scores := dense(Scores{Left: mat.NewDense(n, k, p.left), Right: mat.NewDense(n, k, p.right)})
		for i, j := range solved.perm {
			profits := floats.SubTo(make([]float64, n), scores.RawRowView(i), solved.prices)
			require.InDelta(t, floats.Max(profits), profits[j], 1e-12)
		}
		require.Equal(t, solved.perm, mustSolve(t, s))
	}
}
