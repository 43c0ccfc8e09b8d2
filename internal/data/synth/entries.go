package synth

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
)

// design draws X. Before any mean is added, every kind has entries of mean 0 and variance 1.
func design(rng *rand.Rand, cell data.Cell) *mat.Dense {
	kind := cell.Value(data.Design)
	x := entries(rng, cell.N, cell.P, kind, cell.Number(data.DesignDF))
	if kind == data.Correlated {
		correlate(x, cell.Number(data.Rho))
	}
	return x
}

// correlate gives columns j and k the correlation ρ^|j−k|.
func correlate(x *mat.Dense, rho float64) {
	fresh := math.Sqrt(1 - rho*rho)
	for i := range x.RawMatrix().Rows {
		row := x.RawRowView(i)
		for j := 1; j < len(row); j++ {
			row[j] = rho*row[j-1] + fresh*row[j]
		}
	}
}

func coefficients(rng *rand.Rand, cell data.Cell) *mat.Dense {
	if b := cell.FixedB(); b != nil {
		return b
	}
	if cell.Value(data.B) == data.Orthogonal {
		return orthonormalColumns(rng, cell.P, cell.M)
	}
	return entries(rng, cell.P, cell.M, data.Gaussian, 0)
}

// orthonormalColumns applies Gram-Schmidt to Gaussian vectors, which makes all such matrices equally likely.
func orthonormalColumns(rng *rand.Rand, rows, cols int) *mat.Dense {
	vectors := entries(rng, cols, rows, data.Gaussian, 0)
	for k := range cols {
		v := vectors.RawRowView(k)
		for range 2 { // The second pass removes what rounding left of the earlier vectors.
			for j := range k {
				earlier := vectors.RawRowView(j)
				floats.AddScaled(v, -floats.Dot(v, earlier), earlier)
			}
		}
		floats.Scale(1/floats.Norm(v, 2), v)
	}
	return mat.DenseCopyOf(vectors.T())
}

func unitNoise(rng *rand.Rand, cell data.Cell) *mat.Dense {
	return entries(rng, cell.N, cell.M, cell.Value(data.Noise), cell.Number(data.NoiseDF))
}

// entries draws independent values of mean 0 and variance 1.
func entries(rng *rand.Rand, rows, cols int, kind string, df float64) *mat.Dense {
	values := make([]float64, rows*cols)
	switch kind {
	case data.Rademacher:
		for i := range values {
			values[i] = float64(2*rng.IntN(2) - 1)
		}
	case data.Uniform:
		for i := range values {
			values[i] = math.Sqrt(12) * (rng.Float64() - 0.5)
		}
	case data.StudentT:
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
