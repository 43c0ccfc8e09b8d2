package metric

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

func score(estimate framework.Estimate, truth *data.Dataset, told plugin.Told) []float64 {
	values := Score(Fit{Estimate: estimate, Truth: truth}, plugin.Estimator{Told: told})
	return []float64{values.Get(Recovery), values.Get(WrongRows), values.Get(PermDistance), values.Get(BError), values.Get(FitError)}
}

func TestAccuracy(t *testing.T) {
	truth := &data.Dataset{SignalNorm: math.Sqrt(9 + 16 + 64), Problem: data.Problem{
		X: mat.NewDense(4, 2, []float64{1, 0, 0, 1, 0, 2, 0, 0}), B: mat.NewDense(2, 1, []float64{3, 4}),
		Permutation: []int{1, 2, 0, 3},
	}}
	inverse := framework.Estimate{Permutation: []int{2, 0, 1, 3}, Coefficients: mat.NewDense(2, 1, []float64{3, 5})}
	require.InDeltaSlice(t, []float64{0, 0.75, math.Sqrt(6), 0.2, math.Sqrt(5.0 / 89)}, score(inverse, truth, ""), 1e-15)

	exact := score(framework.Estimate{Permutation: truth.Permutation}, truth, "")
	require.Equal(t, 1.0, exact[0])
	require.True(t, math.IsNaN(exact[3]))

	for _, v := range score(inverse, truth, "b permutation") {
		require.True(t, math.IsNaN(v))
	}
	huge := framework.Estimate{Coefficients: mat.NewDense(2, 1, []float64{1e308, 1e308})}
	require.Equal(t, largestError, score(huge, truth, "")[4])
}

func TestAFileIsScoredInItsUnitsAndUpToIdenticalRows(t *testing.T) {
	x, y := mat.NewDense(4, 1, []float64{-1, -1, 1, 1}), mat.NewDense(4, 2, []float64{-2, -1, 0, -1, 0, 1, 2, 1})
	file := data.NewFile("a.csv", "hash", x, y, []float64{5}, []float64{3, 4})
	truth := synth.Source{Seed: 1, Files: data.Files{file.Name: file}}.Draw(file.Cell(), 0)
	linking := func(perm ...int) []float64 {
		return score(framework.Estimate{Permutation: perm, Coefficients: mat.NewDense(1, 2, []float64{1, 0})}, truth, "")
	}
	require.Equal(t, 1.0, linking(1, 0, 3, 2)[0])
	require.Equal(t, 0.5, linking(0, 2, 1, 3)[1])
	require.InDeltaSlice(t, []float64{0.8, 0.8}, linking(0, 1, 2, 3)[3:], 1e-12)
}

func TestValuesHoldAnyNameAndCopiesStayApart(t *testing.T) {
	first := NoValues()
	first.Set(Unknown("a"), 1)
	second := first
	second.Set(Unknown("a"), 2)
	second.Set(Unknown("b"), math.NaN())
	require.Equal(t, []Named{{"a", 1}}, first.Others())
	require.Equal(t, []Named{{"a", 2}}, second.Others())
}
