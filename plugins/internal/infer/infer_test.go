package infer

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/linktest"
	"github.com/unshuffle/unshuffle/plugins/internal/outcome"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

func TestTheSandwichIsCloseToTheJackknife(t *testing.T) {
	const n = 120
	for _, size := range []int{1, 4} {
		f := linktest.New(1, n, 0, linktest.Linear(1))
		f.TellEach(framework.Cluster, func(i int) float64 { return float64(i / size) })
		d := f.Data()
		s := outcome.Uncorrected(d)
		jackknife := mat.NewDense(3, 3, nil)
		for first := 0; first < n; first += size {
			counts := rows.Ones(n)
			clear(counts[first : first+size])
			shift := rows.Less(outcome.Weighted(d, counts).Coefficients, s.Coefficients).ColView(0)
			jackknife.RankOne(jackknife, 1, shift, shift)
		}
		in := Describe(d, s, nil)
		require.Less(t, mat.Norm(rows.Less(in.Covariance, jackknife), 2), 0.05*mat.Norm(jackknife, 2))
		require.InDelta(t, min(n-3, n/size-1), in.Freedom, 0)
	}
}

// Weights that were known would give errors about a third smaller.
func TestErrorsAllowForTheLinkModel(t *testing.T) {
	const files = 150
	var actual, claimed, fixed float64
	for seed := range uint64(files) {
		d := linktest.New(seed, 400, 0.3, linktest.Linear(1.5)).Data()
		fit, err := links.New(d).Linear(t.Context(), false)
		require.NoError(t, err)
		s := outcome.Weighted(d, fit.Right)
		actual += math.Pow(s.Coefficients.At(0, 0)-2, 2)
		claimed += Describe(d, s, func() Nuisance { return OfCounts(s, fit.Scores()) }).Covariance.At(0, 0)
		fixed += Describe(d, s, nil).Covariance.At(0, 0)
	}
	require.InDelta(t, 1, math.Sqrt(claimed/actual), 0.2)
	require.Less(t, math.Sqrt(fixed/actual), 0.8)
}
