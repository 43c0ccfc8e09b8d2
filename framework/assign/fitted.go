package assign

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
	"github.com/unshuffle/unshuffle/framework/lsq"
)

// MatchFitted is [Match] of Y against X·B, at the cost of the smaller of p and m.
func MatchFitted(ctx context.Context, y, x, b *mat.Dense) ([]int, error) {
	return (*Partition)(nil).matchFitted(ctx, y, x, b, nil)
}

func (p *Partition) matchFitted(ctx context.Context, y, x, b *mat.Dense, last *Matcher) ([]int, error) {
	scratch := kernel.Borrow()
	defer scratch.Release()
	return p.run(ctx, thinFactors(scratch, y, x, b), matchFrom, last)
}

// Fitted returns scores whose optimum is that of [MatchFitted]. A sparse term added to them
// is in units of half a squared distance.
//
// If Y has as many rows as X, they are Y·(X·B)ᵀ, in factors of at most min(p, m) columns.
// If it has fewer, that product has another optimum. The scores are then −‖Yᵢ − XⱼB‖²/2,
// up to a constant for each row, in factors of one more column.
//
// They keep their digits at any magnitude of Y, X and B. Scores beyond about 1e±540,
// far outside the range of a sparse entry, are scaled back to that size.
func Fitted(y, x, b *mat.Dense) Scores {
	factors := thinFactors(nil, y, x, b)
	if needsDistances(factors) {
		return distanceScores(factors.Left, factors.Right)
	}
	return factors
}

// thinFactors returns Y and X·B in at most min(p, m) coordinates. They may lie in the scratch.
func thinFactors(scratch *kernel.Scratch, y, x, b *mat.Dense) Scores {
	scores := plainFitted(scratch, y, x, b)
	leftIsExact := scores.Left == y || safe(scores.Left)
	if leftIsExact && safe(b) && safe(scores.Right) {
		return scores
	}
	if !finite(largest(y)) || !finite(largest(x)) || !finite(largest(b)) {
		return scores // Solve names the value.
	}
	return rescaledFitted(y, x, b)
}

func plainFitted(scratch *kernel.Scratch, y, x, b *mat.Dense) Scores {
	p, m := b.Dims()
	if m <= p || !finite(largest(b)) {
		fitted := scratch.Matrix(x.RawMatrix().Rows, m)
		lsq.MulInto(fitted, x, b)
		return Scores{Left: y, Right: fitted}
	}
	// Coordinates in an orthonormal basis keep distances, which guide the solver.
	basis := rowBasis(b).T()
	return Scores{Left: lsq.Mul(y, basis), Right: lsq.Mul(x, lsq.Mul(b, basis))}
}

// rowBasis returns rows that are orthonormal or zero and span those of b, by Gram–Schmidt.
func rowBasis(b *mat.Dense) *mat.Dense {
	const dependent = 0x1p-48 // What is left of a row is rounding if it is within 16 ulps.
	basis := mat.DenseCopyOf(b)
	for i := range basis.RawMatrix().Rows {
		row := basis.RawRowView(i)
		given := floats.Norm(row, 2)
		for range 2 { // The second pass removes what rounding left of the first.
			for j := range i {
				floats.AddScaled(row, -floats.Dot(row, basis.RawRowView(j)), basis.RawRowView(j))
			}
		}
		length := floats.Norm(row, 2)
		for c := range row {
			row[c] /= length
			if length <= dependent*given {
				row[c] = 0
			}
		}
	}
	return basis
}
