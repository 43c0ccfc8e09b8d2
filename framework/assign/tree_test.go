package assign

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// withTree solves a problem of any size as if it were large.
func withTree(t *testing.T, scores Scores) *solver {
	t.Helper()
	s := &solver{ctx: t.Context()}
	require.True(t, s.load(scores))
	s.plantTree()
	require.NoError(t, s.solvePrepared())
	return s
}

// requireEqualTotals allows for ties, and for the rounding of the rows that differ.
func requireEqualTotals(t *testing.T, scores Scores, want, got []int) {
	t.Helper()
	require.Equal(t, identity(len(want)), slices.Sorted(slices.Values(got)))
	var gap, size float64
	for sign, perm := range map[float64][]int{1: want, -1: got} {
		for i, j := range perm {
			if want[i] != got[i] {
				score := floats.Dot(scores.Left.RawRowView(i), scores.Right.RawRowView(j))
				gap += sign * score
				size += math.Abs(score)
			}
		}
		for _, e := range scores.Sparse {
			if perm[e.Row] == e.Col {
				gap += sign * e.Value
				size += math.Abs(e.Value)
			}
		}
	}
	require.LessOrEqual(t, math.Abs(gap), 1e-13*size)
}

func TestTheTreeProvesTheFiltersOptimum(t *testing.T) {
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(17, 18))
			for _, size := range [][2]int{{many(1200), 2}, {many(600), 3}, {100, 4}, {200, 1}, {5, 2}} {
				scores := f.draw(rng, size[0], size[1])
				requireEqualTotals(t, scores, mustSolve(t, scores), requireContent(t, withTree(t, scores)))
			}
		})
	}
}

func TestASolveThatWaitedForCoarsePricesCanGoOnWithoutThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(31, 32))
	s := &solver{ctx: t.Context()}
	s.load(clusters(10, 1e-3)(rng, 600, 2))
	s.plantTree()
	require.NoError(t, s.begin())
	require.Zero(t, s.lists[s.n-1].count, "the first scan stopped early")
	require.NoError(t, s.auction(s.coldStep(), lastStep))
	require.NoError(t, s.finish())
	requireContent(t, s)
}

func TestTheFilterTakesOverOnlyFromATreeThatRulesOutTooLittle(t *testing.T) {
	for name, fails := range map[string]bool{"heavy-tailed-unrelated": true, "tightly-clustered": false} {
		f := familyNamed(name)
		if !testing.Short() {
			s := withTree(t, f.draw(rand.New(rand.NewPCG(33, 34)), filterColumns, filterRank))
			require.Equal(t, fails, s.treeFailed, name)
			requireContent(t, s)
		}
	}
	for _, f := range families {
		s := &solver{ctx: t.Context()}
		s.load(f.draw(rand.New(rand.NewPCG(35, 36)), 300, 3))
		s.plantTree()
		require.NoError(t, s.beginAt(nil))
		_, err := s.phase(s.scoreGap(), trialBids)
		require.NoError(t, err)
		s.abandonTree()
		require.NoError(t, s.auction(firstStep, lastStep))
		require.NoError(t, s.finish())
		requireContent(t, s)
	}
}

func TestNoProfitIsAboveItsNodesCeiling(t *testing.T) {
	for _, f := range families {
		s := withTree(t, f.draw(rand.New(rand.NewPCG(19, 20)), 200, 3))
		s.fitMinorants()
		for id, box := range s.tree.nodes {
			for i := range s.n {
				ceiling, _ := s.tree.ceilings(int32(id), 0, s.leftRow(i))
				for j := int(box.first); j < int(box.end); j++ {
					if kernel.Dot(s.leftRow(i), s.rightRow(j))-s.prices[j] > ceiling {
						t.Fatalf("%s: row %d, column %d, node %d", f.name, i, j, id)
					}
				}
			}
		}
	}
}

// A guess is good if the assignment that it suggests loses little: that is the duality gap.
func TestGuessesComeCloserThanTheUsualPrices(t *testing.T) {
	marginal := func(s *solver) ([]float64, error) { return s.marginalPrices(), nil }
	for name, guess := range map[string]func(*solver) ([]float64, error){
		"skewed": marginal, "heavy-tailed-unrelated": marginal, "correlated": (*solver).coarsePrices,
		"clustered": (*solver).clusterPrices, "tightly-clustered": (*solver).clusterPrices,
	} {
		f := familyNamed(name)
		s := &solver{ctx: t.Context()}
		s.load(f.draw(rand.New(rand.NewPCG(21, 22)), 2000, 2))
		s.plantTree()
		require.NoError(t, s.beginAt(nil))
		usual := dualValue(s, s.prices)
		prices, err := guess(s)
		require.NoError(t, err)
		guessed := dualValue(s, prices)
		require.NoError(t, s.solvePrepared())
		least := dualValue(s, s.prices)
		require.Less(t, guessed-least, (usual-least)/3, name)
	}
}

// Each coordinate's sort gives the wild rows other columns than they take. Those must not start so dear
// that the prices lose their digits in catching up.
func TestWildRowsDoNotInflateTheGuessedPrices(t *testing.T) {
	rng := rand.New(rand.NewPCG(37, 38))
	scores := noisy(rng, gaussian(rng, 600, 2), 0.01)
	for i := range 3 {
		scores.Left.SetRow(i, []float64{1e12 + float64(i), 1e12})
	}
	s := &solver{}
	s.load(scores)
	s.plantTree()
	require.Less(t, slices.Max(s.start), 1e5*s.typicalScore())
}

func dualValue(s *solver, prices []float64) float64 {
	sum := floats.Sum(prices)
	for i := range s.n {
		best := math.Inf(-1)
		for j, price := range prices {
			best = max(best, kernel.Dot(s.leftRow(i), s.rightRow(j))-price)
		}
		sum += best
	}
	return sum
}

func TestAProblemLargeEnoughForATreeSurvivesScalingAndAWildRow(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulated processor takes minutes over it")
	}
	rng := rand.New(rand.NewPCG(23, 24))
	n := treeRows[2]
	scores := noisy(rng, gaussian(rng, n, 2), 0.1)
	scores.Left.SetRow(0, []float64{1e9, 1e9})
	scores.Right.SetRow(1, []float64{1e9, 1e9})
	filtered := &solver{ctx: t.Context()}
	filtered.load(scores)
	require.NoError(t, filtered.solvePrepared())
	want := filtered.permutation()
	require.Equal(t, want, mustSolve(t, scores))
	scores.Left.Scale(0x1p-900, scores.Left)
	scores.Right.Scale(0x1p-900, scores.Right)
	require.Equal(t, want, mustSolve(t, scores))

	for _, checks := range []int{2, 20} {
		_, err := Solve(&countdown{t.Context(), checks}, scores)
		require.ErrorIs(t, err, context.Canceled)
	}
}
