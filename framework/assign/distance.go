package assign

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// needsDistances reports whether Y has fewer rows than F, so that the largest inner
// product is not the least distance. It leaves faulty matrices for [Solve] to name.
func needsDistances(sides Scores) bool {
	if sides.validate() != nil {
		return false
	}
	y, f := sides.Left, sides.Right
	return y.RawMatrix().Rows < f.RawMatrix().Rows && finite(largest(y)) && finite(largest(f))
}

// distanceScores returns −‖Yᵢ − Fⱼ‖²/2, up to a constant for each row, as
//
//	⟨Yᵢ − c, Fⱼ − c⟩ − ‖Fⱼ − c‖²/2.
//
// The second term takes one more column in each factor. Any c would do, and one among
// the data keeps a large offset from drowning the distances.
func distanceScores(y, f *mat.Dense) Scores {
	// The work is done near 1, where no square overflows or vanishes.
	size := max(exponent(largest(y)), exponent(largest(f)))
	y, f = shifted(y, -size), shifted(f, -size)
	medians, _ := typical(y, 1)
	centre := nearestRow(f, medians)
	left, right := centredAndWidened(y, centre), centredAndWidened(f, centre)

	// The new columns share their product so that both are of the size of F − c.
	k := len(centre)
	share := math.Ldexp(1, exponent(largest(right)))
	if share > 0 {
		for i := range left.RawMatrix().Rows {
			left.Set(i, k, share)
		}
		for j := range right.RawMatrix().Rows {
			row := right.RawRowView(j)
			for _, v := range row[:k] {
				row[k] -= v / share * v / 2
			}
		}
	}
	size = clampExponent(size)
	return Scores{Left: shifted(left, size), Right: shifted(right, size)}
}

// nearestRow measures by the sum of absolute differences.
func nearestRow(m *mat.Dense, to []float64) []float64 {
	distances := make([]float64, m.RawMatrix().Rows)
	for i := range distances {
		distances[i] = floats.Distance(m.RawRowView(i), to, 1)
	}
	return m.RawRowView(floats.MinIdx(distances))
}

// centredAndWidened returns the rows less the centre, each followed by a 0.
func centredAndWidened(m *mat.Dense, centre []float64) *mat.Dense {
	rows, k := m.Dims()
	wider := mat.NewDense(rows, k+1, nil)
	for i := range rows {
		floats.SubTo(wider.RawRowView(i)[:k], m.RawRowView(i), centre)
	}
	return wider
}
