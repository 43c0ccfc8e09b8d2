package assign

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

func TestPartsAreInterleavedBlocksLessTheirFixedRows(t *testing.T) {
	p := NewPartition([]int{7, -1, 7, 7, 3, -1, 7}, []bool{true, false, false, true, false, false, false})
	require.Equal(t, [][]int{{0}, {1, 5}, {2, 6}, {3}, {4}}, p.Parts(7))
	require.Equal(t, [][]int{{0, 2}, {1}}, NewPartition(nil, []bool{false, true, false}).Parts(3))
	require.Nil(t, NewPartition(nil, nil))
	require.Equal(t, [][]int{{0, 1}}, NewPartition(nil, nil).Parts(2))
}

func TestAPartitionEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, k := rapid.IntRange(1, 6).Draw(t, "n"), rapid.IntRange(1, 3).Draw(t, "k")
		r := rapid.IntRange(max(1, n-2), n).Draw(t, "r")
		blocks := rapid.SliceOfN(rapid.IntRange(0, 1), n, n).Draw(t, "blocks")
		fixed := rapid.SliceOfN(rapid.SampledFrom([]bool{false, false, false, true}), n, n).Draw(t, "fixed")
		value := rapid.Float64Range(-3, 3)
		tied := rapid.Bool().Draw(t, "tied")
		if tied {
			value = rapid.SampledFrom([]float64{-1, 0, 1, 2})
		}
		draw := func(int, int) float64 { return value.Draw(t, "entry") }
		s := Scores{Left: fill(r, k, draw), Right: fill(n, k, draw)}
		for range rapid.IntRange(0, 5).Draw(t, "sparse") {
			s.Sparse = append(s.Sparse, Entry{rapid.IntRange(0, r-1).Draw(t, "row"), rapid.IntRange(0, n-1).Draw(t, "col"), draw(0, 0)})
		}
		allowed := func(perm []int) bool {
			for i, j := range perm {
				if i != j && (blocks[i] != blocks[j] || fixed[i] || fixed[j]) {
					return false
				}
			}
			return true
		}
		scores := dense(s)
		nearness := fill(r, n, func(i, j int) float64 {
			return -math.Pow(floats.Distance(s.Left.RawRowView(i), s.Right.RawRowView(j), 2), 2)
		})
		best, nearest := math.Inf(-1), math.Inf(-1)
		for _, perm := range combin.Permutations(n, r) {
			if allowed(perm) {
				best, nearest = max(best, total(scores, perm)), max(nearest, total(nearness, perm))
			}
		}
		partition := NewPartition(blocks, fixed)
		solved, err := partition.Solve(context.Background(), s)
		require.NoError(t, err)
		matched, err := partition.Match(context.Background(), s.Left, s.Right)
		require.NoError(t, err)
		for _, perm := range [][]int{solved, matched} {
			require.True(t, allowed(perm))
			require.Len(t, slices.Compact(slices.Sorted(slices.Values(perm))), r)
		}
		require.InDelta(t, best, total(scores, solved), 1e-12)
		require.InDelta(t, nearest, total(nearness, matched), 1e-12)
		if tied && total(scores, identity(r)) == best {
			require.Equal(t, identity(r), solved)
		}
	})
}

// Parts of every size, easy and hard, with outliers, offsets and extreme scales, on one thread and on several.
func TestEachPartGetsTheGeneralSolversAnswer(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer func() { kernel.Active = kernel.Paths[0] }()
	const n, p, m = 3000, 5, 3
	for round := range 24 {
		rng := rand.New(rand.NewPCG(uint64(round), 3))
		kernel.Active = kernel.Paths[round%len(kernel.Paths)]
		runtime.GOMAXPROCS(1 + round%5)
		blocks := make([]int, n)
		for i := range blocks {
			blocks[i] = int(10 * rng.ExpFloat64())
		}
		x, b := gaussian(rng, n, p), gaussian(rng, p, m)
		for i := 0; round%3 == 1 && i < n; i += 97 {
			floats.Scale(1e10, x.RawRowView(i))
		}
		f := lsq.Mul(x, b)
		noise, scale := []float64{0.05, 0.3, 2}[round/8], []float64{1, 1e-3, 1e200, 1e-200}[round%4]
		y := fill(n, m, func(i, j int) float64 { return scale * (100 + f.At(i, j) + noise*rng.NormFloat64()) })

		partition := NewPartition(blocks, nil)
		got, err := partition.MatchFitted(t.Context(), y, x, b)
		require.NoError(t, err)
		for _, rows := range partition.Parts(n) {
			own := func(whole *mat.Dense) *mat.Dense { return gather(new([]float64), whole, rows) }
			for i, j := range mustSolve(t, Scores{Left: own(y), Right: own(f)}) {
				require.Equal(t, rows[j], got[rows[i]], "round %d", round)
			}
		}
	}
}

func TestAPartitionNamesFaultsByTheWholeProblemsRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	y, x, b := gaussian(rng, 6, 2), gaussian(rng, 6, 2), gaussian(rng, 2, 2)
	partition := NewPartition([]int{0, 0, 0, 1, 1, 1}, nil)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := partition.MatchFitted(cancelled, y, x, b)
	require.ErrorIs(t, err, context.Canceled)
	_, err = NewPartition([]int{0, 0}, nil).MatchFitted(t.Context(), y, x, b)
	require.ErrorContains(t, err, "the partition has 2 rows")
	y.Set(4, 1, math.NaN())
	_, err = partition.MatchFitted(t.Context(), y, x, b)
	require.ErrorContains(t, err, "Left[4, 1] is NaN")
}
