package assign

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// shuffledFit returns Y = ΠXB and its parts.
func shuffledFit(p, m int) (y, x, b *mat.Dense, perm []int) {
	const n = 30
	rng := rand.New(rand.NewPCG(3, 4))
	normal := func(_, _ int, _ float64) float64 { return rng.NormFloat64() }
	x = mat.NewDense(n, p, nil)
	x.Apply(normal, x)
	b = mat.NewDense(p, m, nil)
	b.Apply(normal, b)
	perm = rng.Perm(n)
	fitted := lsq.Mul(x, b)
	y = mat.NewDense(n, m, nil)
	for i, j := range perm {
		y.SetRow(i, fitted.RawRowView(j))
	}
	return y, x, b, perm
}

func TestFittedMatchesAtAnyMagnitude(t *testing.T) {
	exponents := []int{-1030, -1000, -500, 0, 500, 1000}
	for _, shape := range [][2]int{{1, 1}, {4, 3}, {2, 5}} {
		y, x, b, want := shuffledFit(shape[0], shape[1])
		for _, ofY := range exponents {
			for _, ofX := range exponents {
				for _, ofB := range exponents {
					got, err := MatchFitted(t.Context(), shifted(y, ofY), shifted(x, ofX), shifted(b, ofB))
					require.NoError(t, err)
					require.Equal(t, want, got, "shape %v, exponents %d %d %d", shape, ofY, ofX, ofB)
				}
			}
		}
	}
}

// A sparse term is in the scores' units, so rescaling must keep their size.
func TestRescaledScoresKeepTheirValue(t *testing.T) {
	y, x, b, _ := shuffledFit(2, 5)
	want := lsq.Mul(y, lsq.Mul(x, b).T())
	scores := Fitted(shifted(y, 1000), shifted(x, -600), shifted(b, -600))
	require.True(t, mat.EqualApprox(want, shifted(lsq.Mul(scores.Left, scores.Right.T()), 200), 1e-12))
}
