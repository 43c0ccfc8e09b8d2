package metric

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
)

func TestAccuracy(t *testing.T) {
	truth := &synth.Dataset{
		X: mat.NewDense(4, 2, []float64{1, 0, 0, 1, 0, 2, 0, 0}), B: mat.NewDense(2, 1, []float64{3, 4}),
		Permutation: []int{1, 2, 0, 3}, SignalNorm: math.Sqrt(9 + 16 + 64),
	}
	inverse := framework.Estimate{Permutation: []int{2, 0, 1, 3}, Coefficients: mat.NewDense(2, 1, []float64{3, 5})}
	values := Accuracy(inverse, truth, framework.Needs{})
	require.InDeltaSlice(t, []float64{0, 0.75, math.Sqrt(6), 0.2, math.Sqrt(5.0 / 89)}, values[:record.Seconds], 1e-15)

	exact := Accuracy(framework.Estimate{Permutation: truth.Permutation}, truth, framework.Needs{})
	require.Equal(t, 1.0, exact[record.Recovery])
	require.True(t, math.IsNaN(exact[record.BError]))

	for _, v := range Accuracy(inverse, truth, framework.Needs{B: true, Permutation: true}) {
		require.True(t, math.IsNaN(v))
	}
	huge := framework.Estimate{Coefficients: mat.NewDense(2, 1, []float64{1e308, 1e308})}
	require.Equal(t, largestError, Accuracy(huge, truth, framework.Needs{})[record.FitError])
}

func TestAFileIsScoredInItsUnitsAndUpToIdenticalRows(t *testing.T) {
	x, y := mat.NewDense(4, 1, []float64{-1, -1, 1, 1}), mat.NewDense(4, 2, []float64{-2, -1, 0, -1, 0, 1, 2, 1})
	file := synth.NewFile("a.csv", "hash", x, y, []float64{5}, []float64{3, 4})
	truth := synth.Files{file.Name: file}.Draw(file.Cell(), 1, 0)
	score := func(perm ...int) record.Values {
		return Accuracy(framework.Estimate{Permutation: perm, Coefficients: mat.NewDense(1, 2, []float64{1, 0})}, truth, framework.Needs{})
	}
	require.Equal(t, 1.0, score(1, 0, 3, 2)[record.Recovery])
	require.Equal(t, 0.5, score(0, 2, 1, 3)[record.WrongRows])
	require.InDelta(t, 0.8, score(0, 1, 2, 3)[record.BError], 1e-12)
	require.InDelta(t, 0.8, score(0, 1, 2, 3)[record.FitError], 1e-12)
}
