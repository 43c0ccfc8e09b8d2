package host

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

func TestCheckNamesWhatIsWrongWithAnAnswer(t *testing.T) {
	problem := &data.Problem{X: mat.NewDense(3, 2, nil), Y: mat.NewDense(3, 1, nil)}
	matrix := func(rows, cols int, v ...float64) *wire.Matrix { return wire.NewMatrix(mat.NewDense(rows, cols, v)) }
	perm := func(rows ...int) *wire.Permutation { return wire.NewPermutation(rows) }
	valid := perm(1, 2, 0)
	for want, response := range map[string]*wire.FitResponse{
		"neither":                     {},
		"NaN seconds":                 {Permutation: valid, Seconds: math.NaN()},
		"2 entries for 3 rows":        {Permutation: perm(0, 1)},
		"off by one":                  {Permutation: perm(2, 3, 1)},
		"row 3, outside":              {Permutation: perm(0, 1, 3)},
		"used twice":                  {Permutation: perm(0, 2, 2)},
		"transposed":                  {Coefficients: matrix(1, 2)},
		"coefficients are not finite": {Coefficients: matrix(2, 1, 0, math.Inf(-1))},
		"came with 0 bytes":           {Coefficients: &wire.Matrix{Rows: 2, Cols: 1}},
		"standard errors are 2×2":     {Permutation: valid, StandardErrors: matrix(2, 2)},
		"moved share":                 {Permutation: valid, MovedShare: new(1.5)},
		"in-place":                    {Permutation: valid, InPlace: []float64{0, 1, math.NaN()}},
		"link probabilities":          {Coefficients: matrix(2, 1), LinkProbability: []float64{1, 1, 1}},
	} {
		_, err := check(response, problem, nil)
		require.ErrorContains(t, err, want)
	}

	answer, err := check(&wire.FitResponse{Permutation: valid, Coefficients: matrix(2, 1, 4, 5), Seconds: 2}, problem, nil)
	require.NoError(t, err)
	require.Equal(t, []int{1, 2, 0}, answer.Permutation)
	require.Equal(t, []float64{4, 5}, answer.Coefficients.RawMatrix().Data)
	require.Equal(t, 2.0, answer.Seconds)
}
