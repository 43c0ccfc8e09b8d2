package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"
)

func requireLimits(t *testing.T, low, high float64, got Interval) {
	t.Helper()
	require.InDeltaSlice(t, []float64{low, high}, []float64{got.Low, got.High}, 1e-10)
}

// Expected values are from SciPy 1.18: binomtest, ttest_1samp and quantile_test.
func TestAgainstSciPy(t *testing.T) {
	requireLimits(t, 0, 0.27753279986288926, Wilson(0, 10, 0.05))
	requireLimits(t, 0.1811918241010821, 0.5671457233147637, Wilson(7, 20, 0.05))
	requireLimits(t, 0.9923756595384479, 1, Wilson(500, 500, 0.05))
	requireLimits(t, 0, 0.4112959813475254, ClopperPearson(0, 10, 0.01))
	requireLimits(t, 0.23683735816553866, 0.386258325669745, ClopperPearson(81, 263, 0.01))
	requireLimits(t, 0.9894593118113242, 1, ClopperPearson(500, 500, 0.01))
	requireLimits(t, -0.036562378234950225, 0.20748087051404784, PairedShares(12, 3, 100, 0.05))
	for counts, p := range map[[2]int]float64{{0, 0}: 1, {0, 1}: 1, {5, 5}: 1, {3, 12}: 0.03515625, {60, 40}: 0.05688793364098089, {200, 20}: 1.567901728147051e-38} {
		require.InEpsilon(t, p, SignTest(counts[0], counts[1]), 1e-9)
	}

	values := []float64{2.1, -0.4, 3.3, 0.9, 1.7, 5.2, -1.1, 0.3, 2.8, 1.2, 0.05, 4.4}
	require.InEpsilon(t, 0.011107954190349928, TTest(values), 1e-9)
	requireLimits(t, 0.47314799013192355, 2.93518534320141, Mean(values, 0.05))
	requireLimits(t, 0.05, 3.3, Median(values, 0.05))
	q1, median, q3 := Quartiles(values)
	require.InDeltaSlice(t, []float64{0.2375, 1.45, 2.925}, []float64{q1, median, q3}, 1e-12)
	require.Equal(t, 2.1, values[0], "the caller's slice was sorted")
}

// Expected values are from R 4.5's p.adjust.
func TestHolmAgainstR(t *testing.T) {
	require.InDeltaSlice(t, []float64{0.04, 0.09, math.NaN(), 0.09, 0.025, 0.6}, Holm([]float64{0.01, 0.04, math.NaN(), 0.03, 0.005, 0.6}), 1e-12)
}

func TestTooLittleDataGivesNoLimits(t *testing.T) {
	require.True(t, math.IsNaN(Mean([]float64{1}, 0.05).Low))
	require.True(t, math.IsNaN(Median([]float64{1, 2, 3, 4, 5}, 0.05).Low))
	requireLimits(t, 1, 6, Median([]float64{1, 2, 3, 4, 5, 6}, 0.05))
	require.Equal(t, 1.0, TTest([]float64{0, 0, 0}))
	require.True(t, math.IsNaN(TTest([]float64{0.1, 0.1, 0.1})))
}

func TestCoverage(t *testing.T) {
	const repeats, n = 4000, 100
	rng := rand.New(rand.NewPCG(1, 1))
	coverage := func(truth float64, draw func() Interval) (share float64) {
		for range repeats {
			if i := draw(); i.Low <= truth && truth <= i.High {
				share += 1.0 / repeats
			}
		}
		return share
	}
	binomial := func(n int, p float64) int { return int(distuv.Binomial{N: float64(n), P: p, Src: rng}.Rand()) }
	sample := func(draw func() float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = draw()
		}
		return values
	}
	// Three standard errors of the simulation are about 0.01.
	for _, p := range []float64{0.05, 0.5, 0.9} {
		require.InDelta(t, 0.95, coverage(p, func() Interval { return Wilson(binomial(n, p), n, 0.05) }), 0.03, "Wilson at %v", p)
		require.Greater(t, coverage(p, func() Interval { return ClopperPearson(binomial(n, p), n, 0.05) }), 0.94)
		require.Greater(t, coverage(p-0.04, func() Interval {
			onlyA := binomial(n, p)
			return PairedShares(onlyA, binomial(n-onlyA, 0.04/(1-p)), n, 0.05)
		}), 0.94)
	}
	require.InDelta(t, 0.95, coverage(0, func() Interval { return Mean(sample(rng.NormFloat64), 0.05) }), 0.01)
	require.Greater(t, coverage(math.Ln2, func() Interval { return Median(sample(rng.ExpFloat64), 0.05) }), 0.94)
}
