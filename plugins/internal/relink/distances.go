package relink

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

const (
	// batchRows is the number of rows whose distances are held at once. It was set by trial.
	batchRows = 24
	// A squared distance under this share of a row's squared length has cancelled too many digits.
	cancelled = 1e-9
)

// eachDistance visits each point with its squared distances to the centres, which it takes
// as ‖a‖² + ‖b‖² − 2⟨a, b⟩ so that a matrix product does the work. Visit may overwrite them.
func eachDistance(points, centres *mat.Dense, visit func(i int, squares []float64)) {
	pointSquares, centreSquares := rows.SquaredLengths(points), rows.SquaredLengths(centres)
	rows.EachProduct(points, mat.DenseCopyOf(centres.T()), batchRows, func(i int, squares []float64) {
		for j, product := range squares {
			squares[j] = pointSquares[i] + centreSquares[j] - 2*product
			// A short distance between long rows has cancelled, and is taken again.
			if squares[j] < cancelled*pointSquares[i] {
				squares[j] = math.Pow(floats.Distance(points.RawRowView(i), centres.RawRowView(j), 2), 2)
			}
		}
		visit(i, squares)
	})
}
