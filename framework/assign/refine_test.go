package assign

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

// farClusters draws rows with a spread of 1 around centres that lie the gap apart. The first few rows
// are a cluster of their own.
func farClusters(rng *rand.Rand, n, k, count, few int, gap float64) *mat.Dense {
	centres := gaussian(rng, count+1, k)
	return fill(n, k, func(i, j int) float64 {
		if i < few {
			return gap*centres.At(count, j) + rng.NormFloat64()
		}
		return gap*centres.At(i%count, j) + rng.NormFloat64()
	})
}

// requireLeastDistance looks for an improving cycle by Bellman and Ford's method, in exact arithmetic.
// A spare column is held by a row to which all columns are equally near.
func requireLeastDistance(t *testing.T, y, f *mat.Dense, perm []int) {
	t.Helper()
	n, k := f.Dims()
	whole := func(v float64) *big.Int {
		scaled, _ := big.NewFloat(math.Ldexp(v, 80)).Int(nil)
		return scaled
	}
	costs := make([][]big.Int, n) // by the column that a row holds, and the one that it could take
	for j := range costs {
		costs[j] = make([]big.Int, n)
	}
	for i, held := range perm {
		for j := range n {
			for c := range k {
				gap := new(big.Int).Sub(whole(y.At(i, c)), whole(f.At(j, c)))
				costs[held][j].Add(&costs[held][j], gap.Mul(gap, gap))
			}
		}
	}
	distances := make([]big.Int, n)
	var via big.Int
	for range n + 1 {
		changed := false
		for from := range n {
			for to := range n {
				via.Add(&distances[from], &costs[from][to]).Sub(&via, &costs[from][from])
				if via.Cmp(&distances[to]) < 0 {
					distances[to].Set(&via)
					changed = true
				}
			}
		}
		if !changed {
			return
		}
	}
	t.Error("a cycle of exchanges would shorten the distances")
}

func TestMatchIsExactOnFarClusters(t *testing.T) {
	const n = 60
	rng := rand.New(rand.NewPCG(21, 22))
	for trial := range many(60) {
		k, count, few := 1+rng.IntN(4), 1+rng.IntN(8), rng.IntN(4)
		gap := math.Pow(10, float64(6+rng.IntN(4)))
		f := farClusters(rng, n, k, count, few, gap)
		// Drawing with replacement leaves some clusters with more rows than columns.
		order, rows, unbalanced := rng.Perm(n), n-rng.IntN(2)*rng.IntN(n/2), rng.IntN(2) == 0
		for i := range order {
			if unbalanced {
				order[i] = rng.IntN(n)
			}
		}
		y := fill(rows, k, func(i, j int) float64 { return f.At(order[i], j) + 0.5*rng.NormFloat64() })
		t.Run(fmt.Sprint(trial, " k ", k, " rows ", rows, " gap ", gap, " unbalanced ", unbalanced), func(t *testing.T) {
			for _, partition := range []*Partition{nil, NewPartition(make([]int, n), nil)} {
				perm, err := partition.Match(t.Context(), y, f)
				require.NoError(t, err)
				requireLeastDistance(t, y, f, perm)
			}
		})
	}
}

func TestAnExactShuffleOfFarClustersIsFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(23, 24))
	for _, c := range []struct{ n, k, count int }{{400, 2, 2}, {300, 5, 100}, {400, 2, 40}} {
		f := farClusters(rng, c.n, c.k, c.count, 2, 1e9)
		// A sparse term rules out solving the clusters apart from the start.
		shuffle := rng.Perm(c.n)
		require.Equal(t, shuffle, mustSolve(t, Scores{pickedRows(f, shuffle), f, []Entry{{0, shuffle[0], 1}}}), c)
		matcher := (*Partition)(nil).Matcher()
		for range 2 { // The second starts from the prices of the first.
			want := rng.Perm(c.n)
			got, err := matcher.Solve(t.Context(), Scores{Left: pickedRows(f, want), Right: f})
			require.NoError(t, err)
			require.Equal(t, want, got, c)
		}
	}
}

func TestHeavyTailsAreNotSolvedApartOnlyToFail(t *testing.T) {
	rng := rand.New(rand.NewPCG(39, 40))
	scores := noisy(rng, cauchy(rng, 500, 2), 1)
	// Any solution would look at the context, and find it cancelled.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	perm, err := matchApart(ctx, scores.Left, scores.Right)
	require.NoError(t, err)
	require.Nil(t, perm)
}
