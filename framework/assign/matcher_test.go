package assign

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

func nudged(rng *rand.Rand, m *mat.Dense, size float64) *mat.Dense {
	n, k := m.Dims()
	return fill(n, k, func(i, j int) float64 { return m.At(i, j) + size*rng.NormFloat64() })
}

func TestAMatcherIsExactWhateverCameBefore(t *testing.T) {
	const n = 600
	halves := make([]int, n)
	for i := range halves {
		halves[i] = i % 2
	}
	for _, partition := range []*Partition{nil, NewPartition(halves, nil)} {
		rng := rand.New(rand.NewPCG(25, 26))
		matcher := partition.Matcher()
		for _, f := range families[:many(len(families))] {
			scores := f.draw(rng, n, 2+rng.IntN(3))
			for _, size := range []float64{0, 1e-6, 0.01} {
				scores.Right = nudged(rng, scores.Right, size)
				want, err := partition.Solve(t.Context(), scores)
				require.NoError(t, err)
				got, err := matcher.Solve(t.Context(), scores)
				require.NoError(t, err)
				requireEqualTotals(t, scores, want, got)
			}
		}
	}
}

func TestRememberedPricesProveTheNextOptimumAndLeaveLittleToDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(27, 28))
	for _, n := range []int{500, many(treeRows[2])} {
		scores := noisy(rng, gaussian(rng, n, 2), 0.1)
		last := new(memory)
		_, err := solveFrom(t.Context(), scores, last)
		require.NoError(t, err)
		scores.Right = nudged(rng, scores.Right, 1e-5)
		scores.Right.Scale(1000, scores.Right)
		loss := func(residuals []float64) float64 {
			s := new(solver)
			s.load(scores.withColumns(last.perm))
			s.transpose()
			s.prepare(t.Context())
			require.NoError(t, s.beginAt(s.recall(residuals)))
			return s.seatInPlace()
		}
		require.Less(t, loss(last.residuals), loss(make([]float64, n))/100)

		s := new(solver)
		s.load(scores.withColumns(last.perm))
		require.NoError(t, s.resume(t.Context(), last.residuals))
		requireContent(t, s)
	}
}

// Estimators stop when a matching repeats, so it must repeat even where others are as good.
func TestAMatcherRepeatsItsAnswerAmongTies(t *testing.T) {
	rng := rand.New(rand.NewPCG(29, 30))
	scores := noisy(rng, gaussian(rng, 400, 2), 0.6)
	for i := range fewCopies - 1 {
		scores.Right.SetRow(2*i, scores.Right.RawRowView(2*i+1))
		scores.Left.SetRow(2*i, scores.Left.RawRowView(2*i+1))
	}
	matcher := new(Matcher)
	first, err := matcher.Solve(t.Context(), scores)
	require.NoError(t, err)
	require.True(t, matcher.whole.serves(400))
	for range 5 {
		again, err := matcher.Solve(t.Context(), scores)
		require.NoError(t, err)
		require.Equal(t, first, again)
	}
}
