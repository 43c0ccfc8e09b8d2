package outcome

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/linktest"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const n = 40_000

func flat(share float64) []float64 { return slices.Repeat([]float64{share}, n) }

func curved(rng *rand.Rand, a, b float64) float64 { return a + a*a - b + rng.ExpFloat64() }

func TestMomentsFindTheRegressionThoughItIsNotTheModel(t *testing.T) {
	f := linktest.New(1, n, 0.3, curved)
	require.InDeltaSlice(t, f.Target(), ByMoments(f.Data(), flat(0.3)).Coefficients.RawMatrix().Data, 0.04)
	require.InDelta(t, 0.7, Uncorrected(f.Data()).Coefficients.At(0, 0), 0.04)
}

func TestMomentsAllowForBlocksAndForWhatStaysWithY(t *testing.T) {
	f := linktest.New(2, n, 0, linktest.Linear(1))
	rng := rand.New(rand.NewPCG(1, 2))
	// Pairs share much of a, and b is related to it. In a third of the pairs the two values of a are swapped.
	for i := 0; i < n; i += 2 {
		shared := rng.NormFloat64()
		for _, row := range []int{i, i + 1} {
			a := f.X.At(row, 0) + shared
			b := f.X.At(row, 1) + a/2
			f.X.SetRow(row, []float64{a, b})
			f.Y.Set(row, 0, 1+2*a-b+rng.NormFloat64())
		}
		if rng.IntN(3) == 0 {
			first := f.X.At(i, 0)
			f.X.Set(i, 0, f.X.At(i+1, 0))
			f.X.Set(i+1, 0, first)
		}
	}
	f.TellEach(framework.Blocks, func(i int) float64 { return float64(i / 2) })
	f.Inputs[framework.Covariates] = rows.Columns(f.X, 1, 2)
	s := ByMoments(f.Data(), flat(1.0/3))
	require.InDeltaSlice(t, []float64{2, -1, 1}, s.Coefficients.RawMatrix().Data, 0.05)
	require.InDelta(t, 1, s.Variances[0], 0.1)
	require.True(t, s.Determined)
}

func TestMomentsAllowForWeightsThatFollowTheResponse(t *testing.T) {
	// Rows with a positive noise are sampled a third as often.
	noise := func(rng *rand.Rand) float64 {
		for {
			if e := rng.NormFloat64(); e < 0 || rng.IntN(3) == 0 {
				return e
			}
		}
	}
	f := linktest.New(3, n, 0.3, func(rng *rand.Rand, a, b float64) float64 { return 1 + 2*a - b + 3*noise(rng) })
	f.TellEach(framework.Weights, func(i int) float64 {
		if f.Linked.At(i, 0) > 1+2*f.X.At(i, 0)-f.X.At(i, 1) {
			return 3
		}
		return 1
	})
	require.InDeltaSlice(t, []float64{2, -1, 1}, ByMoments(f.Data(), flat(0.3)).Coefficients.RawMatrix().Data, 0.1)
}

func TestMomentsAllowForChancesThatFollowAPredictor(t *testing.T) {
	f := linktest.New(6, n, 0, linktest.Linear(1))
	rng := rand.New(rand.NewPCG(1, 3))
	wrong, last := make([]float64, n), -1
	for i := range wrong {
		wrong[i] = 0.3 + math.Copysign(0.3, f.X.At(i, 0))
		if rng.Float64() < wrong[i] {
			if last >= 0 {
				f.Y.Set(i, 0, f.Linked.At(last, 0))
			}
			last = i
		}
	}
	require.InDeltaSlice(t, f.Target(), ByMoments(f.Data(), wrong).Coefficients.RawMatrix().Data, 0.05)
}

func TestAShareThatLeavesNoRelationSettlesNothing(t *testing.T) {
	f := linktest.New(4, n, 0, linktest.Linear(1))
	require.True(t, ByMoments(f.Data(), flat(0.99)).Determined)
	require.False(t, ByMoments(f.Data(), flat(1)).Determined)
}

func TestAnInfluenceIsTheDerivativeInTheRowsWeight(t *testing.T) {
	f := linktest.New(5, 50, 0.2, curved)
	counts := slices.Repeat([]float64{0.5}, 50)
	s := Weighted(f.Data(), counts)
	got := make([]float64, s.Size())
	s.AddInfluence(got, 7, 1)
	const step = 1e-6
	counts = slices.Clone(counts)
	counts[7] *= 1 + step
	var want mat.Dense
	want.Sub(Weighted(f.Data(), counts).Coefficients, s.Coefficients)
	want.Scale(1/step, &want)
	require.InDeltaSlice(t, want.RawMatrix().Data, got, 1e-6)
}
