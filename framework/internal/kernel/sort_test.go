package kernel

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSortedIsAStableSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := []float64{0, math.Copysign(0, -1), 0, math.Inf(1), math.Inf(-1), 5e-324, -5e-324, 1, math.Nextafter(1, 0)}
	for range 500 {
		values = append(values, math.Ldexp(rng.NormFloat64(), rng.IntN(2000)-1000), float64(rng.IntN(5)-2))
	}
	var want []Indexed
	for i, v := range values {
		want = append(want, Indexed{v, i})
	}
	slices.SortStableFunc(want, func(a, b Indexed) int { return cmp.Compare(a.Value, b.Value) })
	require.Equal(t, want, Sorted(values))
	require.Empty(t, Sorted(nil))
}
