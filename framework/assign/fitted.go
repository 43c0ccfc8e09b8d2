package assign

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// MatchFitted is [Match] of Y against X·B, at the cost of the smaller of p and m.
func MatchFitted(ctx context.Context, y, x, b *mat.Dense) ([]int, error) {
	return Solve(ctx, Fitted(y, x, b))
}

// Fitted returns the scores Y·(X·B)ᵀ in factors of at most min(p, m) columns.
func Fitted(y, x, b *mat.Dense) Scores {
	if p, m := b.Dims(); m <= p || !finite(largest(b)) {
		return Scores{Left: y, Right: lsq.Mul(x, b)}
	}
	// Coordinates in an orthonormal basis keep distances, which guide the solver.
	basis := rowBasis(b).T()
	return Scores{Left: lsq.Mul(y, basis), Right: lsq.Mul(x, lsq.Mul(b, basis))}
}

// rowBasis has rows that are orthonormal or zero, and span those of b.
func rowBasis(b *mat.Dense) *mat.Dense {
	basis := mat.DenseCopyOf(b)
	for i := range basis.RawMatrix().Rows {
		row := basis.RawRowView(i)
		given := floats.Norm(row, 2)
		for range 2 { // the second pass removes what rounding left of the first
			for j := range i {
				floats.AddScaled(row, -floats.Dot(row, basis.RawRowView(j)), basis.RawRowView(j))
			}
		}
		length := floats.Norm(row, 2)
		for c := range row {
			if row[c] /= length; length <= 0x1p-48*given {
				row[c] = 0
			}
		}
	}
	return basis
}
