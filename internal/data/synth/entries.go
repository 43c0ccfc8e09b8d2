package synth

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// design draws X. Every kind has entries of mean 0 and variance 1.
func design(rng *rand.Rand, cell Cell) *mat.Dense {
	x := entries(rng, cell.N, cell.P, cell.Design, cell.DesignDF)
	if cell.Design == Correlated {
		// Columns j and k get correlation ρ^|j−k|.
		fresh := math.Sqrt(1 - cell.Rho*cell.Rho)
		for i := range cell.N {
			row := x.RawRowView(i)
			for j := 1; j < len(row); j++ {
				row[j] = cell.Rho*row[j-1] + fresh*row[j]
			}
		}
	}
	return x
}

// entries draws independent values of mean 0 and variance 1.
func entries(rng *rand.Rand, rows, cols int, kind string, df float64) *mat.Dense {
	values := make([]float64, rows*cols)
	switch kind {
	case Rademacher:
		for i := range values {
			values[i] = float64(2*rng.IntN(2) - 1)
		}
	case StudentT:
		for i := range values {
			values[i] = studentT(rng, df) * math.Sqrt((df-2)/df)
		}
	default:
		for i := range values {
			values[i] = rng.NormFloat64()
		}
	}
	return mat.NewDense(rows, cols, values)
}

// studentT is Bailey's polar method, kept here so that no library update can
// change the stream.
func studentT(rng *rand.Rand, df float64) float64 {
	radius := math.Sqrt(df * math.Expm1(-2/df*math.Log(1-rng.Float64())))
	return radius * math.Cos(2*math.Pi*rng.Float64())
}
