package assign

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func fill(rows, cols int, entry func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, m)
	return m
}

func gaussian(rng *rand.Rand, rows, cols int) *mat.Dense {
	return fill(rows, cols, func(int, int) float64 { return rng.NormFloat64() })
}

func identity(n int) []int {
	perm := make([]int, n)
	for i := range perm {
		perm[i] = i
	}
	return perm
}

func dense(s Scores) *mat.Dense {
	var m mat.Dense
	m.Mul(s.Left, s.Right.T())
	for _, e := range s.Sparse {
		m.Set(e.Row, e.Col, m.At(e.Row, e.Col)+e.Value)
	}
	return &m
}

func total(scores *mat.Dense, perm []int) (sum float64) {
	for i, j := range perm {
		sum += scores.At(i, j)
	}
	return sum
}

func mustSolve(t require.TestingT, s Scores) []int {
	perm, err := Solve(context.Background(), s)
	require.NoError(t, err)
	require.Equal(t, identity(len(perm)), slices.Sorted(slices.Values(perm)))
	return perm
}

func TestEqualsBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, k := rapid.IntRange(1, 6).Draw(t, "n"), rapid.IntRange(1, 4).Draw(t, "k")
		value := rapid.Float64Range(-3, 3)
		tied := rapid.Bool().Draw(t, "tied")
		if tied {
			value = rapid.SampledFrom([]float64{-1, 0, 1, 2})
		}
		draw := func(int, int) float64 { return value.Draw(t, "entry") }
		s := Scores{Left: fill(n, k, draw), Right: fill(n, k, draw)}
		index := rapid.IntRange(0, n-1)
		for range rapid.IntRange(0, 5).Draw(t, "sparse") {
			s.Sparse = append(s.Sparse, Entry{index.Draw(t, "row"), index.Draw(t, "col"), draw(0, 0)})
		}
		scores, best := dense(s), math.Inf(-1)
		for _, perm := range combin.Permutations(n, n) {
			best = max(best, total(scores, perm))
		}
		perm := mustSolve(t, s)
		require.InDelta(t, best, total(scores, perm), 1e-12)
		if tied && total(scores, identity(n)) == best {
			require.Equal(t, identity(n), perm)
		}
	})
}

func TestDirectionOfAThreeCycle(t *testing.T) {
	for _, k := range []int{1, 2} {
		f := fill(3, k, func(i, j int) float64 { return float64(10*i + j) })
		want := []int{1, 2, 0}
		perm, err := Match(t.Context(), fill(3, k, func(i, j int) float64 { return f.At(want[i], j) }), f)
		require.NoError(t, err)
		require.Equal(t, want, perm)
	}
}

func TestOptimumSurvivesScalingShiftingAndReordering(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, k := range []int{1, 2, 7} {
		const n = 150
		left, right := gaussian(rng, n, k), gaussian(rng, n, k)
		want := mustSolve(t, Scores{Left: left, Right: right})
		affine := func(m *mat.Dense, scale, shift float64) *mat.Dense {
			return fill(n, k, func(i, j int) float64 { return scale*m.At(i, j) + shift })
		}
		magnitudes := []float64{1e-300, 1e-100, 1, 1e100, 1e300}
		for _, a := range magnitudes {
			for _, b := range magnitudes {
				scaled := Scores{Left: affine(left, a, 0), Right: affine(right, b, 0)}
				require.Equal(t, want, mustSolve(t, scaled), "%g × %g", a, b)
			}
		}
		require.Equal(t, want, mustSolve(t, Scores{Left: affine(left, 1, 1e7), Right: affine(right, 1, -1e7)}))

		order := rng.Perm(n)
		shuffled := fill(n, k, func(i, j int) float64 { return left.At(order[i], j) })
		reordered := mustSolve(t, Scores{Left: shuffled, Right: right})
		for i, j := range reordered {
			require.Equal(t, want[order[i]], j)
		}
	}
}

func TestTiesLeaveRowsInPlace(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	const n = 300
	for _, k := range []int{1, 3} {
		few := gaussian(rng, 7, k)
		repeated := fill(n, k, func(i, j int) float64 { return few.At(i%7, j) })
		rounded := fill(n, k, func(i, j int) float64 {
			return math.Nextafter(repeated.At(i, j), 10*rng.NormFloat64())
		})
		constant := fill(n, k, func(int, int) float64 { return 0.1 })
		for name, s := range map[string]Scores{
			"zero":           {Left: mat.NewDense(n, k, nil), Right: mat.NewDense(n, k, nil)},
			"constant":       {Left: constant, Right: constant},
			"constant left":  {Left: constant, Right: gaussian(rng, n, k)},
			"constant right": {Left: gaussian(rng, n, k), Right: constant},
			"duplicate rows": {Left: repeated, Right: repeated},
			"up to rounding": {Left: repeated, Right: rounded},
		} {
			require.Equal(t, identity(n), mustSolve(t, s), "%s, k = %d", name, k)
		}
	}
}

func TestSparseTermDecidesWhenFactorsAreZeroOrTiny(t *testing.T) {
	for _, size := range []float64{0, 1e-200} {
		factor := fill(3, 2, func(i, _ int) float64 { return size * float64(i) })
		s := Scores{Left: factor, Right: factor, Sparse: []Entry{{0, 1, 1e-100}, {1, 2, 1e-100}}}
		require.Equal(t, []int{1, 2, 0}, mustSolve(t, s))
	}
}

func TestBadScoresAreNamed(t *testing.T) {
	good := mat.NewDense(2, 2, nil)
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		broken := mat.NewDense(2, 2, []float64{0, 0, bad, 0})
		for message, s := range map[string]Scores{
			fmt.Sprint("Left[1, 0] is ", bad):  {Left: broken, Right: good},
			fmt.Sprint("Right[1, 0] is ", bad): {Left: good, Right: broken},
			fmt.Sprint("Sparse[0] is ", bad):   {Left: good, Right: good, Sparse: []Entry{{0, 1, bad}}},
			"(0, 2), outside 2×2":              {Left: good, Right: good, Sparse: []Entry{{0, 2, 1}}},
			"Left is 2×2 but Right is 2×3":     {Left: good, Right: mat.NewDense(2, 3, nil)},
			"3 rows but Right has only 2":      {Left: mat.NewDense(3, 2, nil), Right: good},
			"(2, 0), outside 2×3":              {Left: good, Right: mat.NewDense(3, 2, nil), Sparse: []Entry{{2, 0, 1}}},
			"must both have rows":              {},
		} {
			_, err := Solve(t.Context(), s)
			require.ErrorContains(t, err, message)
		}
	}
}

// countdown is a context that is cancelled once it has been asked enough times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestStopsWhenCancelled(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, checks := range []int{0, 3, 30} {
		ctx := &countdown{t.Context(), checks}
		_, err := Match(ctx, gaussian(rng, 2000, 3), gaussian(rng, 2000, 3))
		require.ErrorIs(t, err, context.Canceled)
		require.Greater(t, ctx.left, -4, "kept working after cancellation")
	}
}

func TestCopiesOfARowStayInPlaceWhileOthersMove(t *testing.T) {
	rng := rand.New(rand.NewPCG(17, 18))
	for _, k := range []int{1, 3} {
		right := around(rng, gaussian(rng, 4, k), 200, 0)
		left := fill(200, k, func(i, j int) float64 {
			if i < 40 {
				return right.At((i+1)%40, j)
			}
			return right.At(i, j)
		})
		perm, err := Match(t.Context(), left, right)
		require.NoError(t, err)
		require.Equal(t, Identity(200)[40:], perm[40:])
	}
}
