package assign

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

// requireProof checks against every score that each row has a most profitable
// column, up to the rounding of the numbers involved.
func requireProof(t *testing.T, scores Scores) []int {
	t.Helper()
	s := new(solver)
	require.True(t, s.load(scores))
	require.NoError(t, s.solve(t.Context()))
	return requireContent(t, s)
}

func requireContent(t *testing.T, s *solver) []int {
	t.Helper()
	largestPrice := floats.Norm(s.prices, math.Inf(1))
	for i, own := range s.column {
		profit := func(j int) float64 {
			return floats.Dot(s.leftRow(i), s.rightRow(j)) + s.sparseAt(i, j) - s.prices[j]
		}
		limit := profit(int(own)) + 1e-14*(largestPrice+math.Abs(s.held[i]))
		for j := range s.cols {
			if profit(j) > limit {
				t.Fatalf("row %d prefers column %d by %g", i, j, profit(j)-profit(int(own)))
			}
		}
	}
	perm := s.permutation()
	require.Equal(t, identity(s.n), slices.Sorted(slices.Values(perm)))
	return perm
}

// many is a number of rows or trials, and a quarter of it under -short, which emulated processors need.
func many(count int) int {
	if testing.Short() {
		return count / 4
	}
	return count
}

func TestPricesProveTheOptimum(t *testing.T) {
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(7, 8))
			for _, size := range [][2]int{{many(2000), 2}, {many(2000), 6}, {300, 20}, {65, 3}, {33, 2}, {9, 4}} {
				requireProof(t, f.draw(rng, size[0], size[1]))
			}
		})
	}
}

func TestEveryPathAndThreadCountAgrees(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer func() { kernel.Active = kernel.Paths[0] }()
	for i, f := range families {
		scores := f.draw(rand.New(rand.NewPCG(9, 10)), many(900), 12)
		var want []int
		for threads, path := range kernel.Paths {
			kernel.Active = path
			runtime.GOMAXPROCS(3 - threads)
			got := requireProof(t, scores)
			unique := i < 7
			if unique && want != nil {
				require.Equal(t, want, got, "%s on %s", f.name, path.Name)
			}
			want = got
		}
	}
}

func TestTheFilterNeverUnderstatesAProfit(t *testing.T) {
	for _, f := range families {
		s := new(solver)
		s.load(f.draw(rand.New(rand.NewPCG(11, 12)), 200, 9))
		require.NoError(t, s.solve(t.Context()))
		for i := range s.n {
			s.scanners[0].multiply([]int32{int32(i)})
			for j, filtered := range s.scanners[0].filtered[:s.cols] {
				if kernel.Dot(s.leftRow(i), s.rightRow(j))-s.prices[j] > float64(filtered)+s.filter.slack[i] {
					t.Fatalf("%s: entry (%d, %d)", f.name, i, j)
				}
			}
		}
	}
}

// Scaling a copy by nearly 1 keeps it from being merged, and the optimum's value.
func TestMergingCopiesKeepsTheOptimum(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 16))
	for trial := range 20 {
		copies, others := around(rng, gaussian(rng, 5, 3), 120, 0), gaussian(rng, 120, 3)
		nudged := fill(120, 3, func(i, j int) float64 { return copies.At(i, j) * (1 + 1e-13*float64(i)) })
		merged, plain := Scores{Left: copies, Right: others}, Scores{Left: nudged, Right: others}
		if trial%2 == 1 {
			merged, plain = Scores{Left: others, Right: copies}, Scores{Left: others, Right: nudged}
		}
		for range trial {
			merged.Sparse = append(merged.Sparse, Entry{rng.IntN(120), rng.IntN(120), 5 * rng.NormFloat64()})
		}
		plain.Sparse = merged.Sparse
		var totals [2]float64
		for side, scores := range []Scores{merged, plain} {
			perm, err := Solve(t.Context(), scores)
			require.NoError(t, err)
			all := dense(scores)
			for i, j := range perm {
				totals[side] += all.At(i, j)
			}
		}
		require.InDelta(t, totals[1], totals[0], 1e-7)
	}
}

func TestFittedKeepsTheScoresInTheSmallerRank(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 14))
	for _, p := range []int{1, 4, 30} {
		y, x, b := gaussian(rng, 100, 20), gaussian(rng, 100, p), gaussian(rng, p, 20)
		b.SetRow(p/2, b.RawRowView(0))
		thin := Fitted(y, x, b)
		require.Equal(t, min(p, 20), thin.Left.RawMatrix().Cols)
		want := dense(Scores{Left: y, Right: lsq.Mul(x, b)})
		require.InDeltaSlice(t, want.RawMatrix().Data, dense(thin).RawMatrix().Data, 1e-11)
	}
}
