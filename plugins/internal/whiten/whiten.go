// Package whiten finds coordinates in which the columns of a matrix are uncorrelated, with a mean
// square of 1.
// A matrix goes in, and its rows in those coordinates come out. Start at [All].
// clouds.go whitens X and Y together.
package whiten

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// All has as many columns as m has rank. It is nil at rank 0.
func All(m *mat.Dense) *mat.Dense {
	basis := lsq.Factorize(m).Basis()
	if basis != nil {
		basis.Scale(math.Sqrt(float64(m.RawMatrix().Rows)), basis)
	}
	return basis
}

// Top is All of the directions in which m is longest, at most so many.
func Top(m *mat.Dense, most int) *mat.Dense {
	cols := m.RawMatrix().Cols
	if cols <= most {
		return All(m)
	}
	_, directions := Eigen(lsq.Mul(m.T(), m))
	if directions == nil {
		return nil
	}
	return All(lsq.Mul(m, directions.Slice(0, cols, cols-most, cols)))
}

// Eigen returns a symmetric matrix's eigenvalues in rising order, and their vectors as columns.
// Both are nil if it is not finite.
func Eigen(symmetric *mat.Dense) (values []float64, vectors *mat.Dense) {
	sum := mat.Sum(symmetric)
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, nil
	}
	var eigen mat.EigenSym
	converged := eigen.Factorize(mat.NewSymDense(symmetric.RawMatrix().Rows, symmetric.RawMatrix().Data), true)
	if !converged {
		return nil, nil
	}
	vectors = &mat.Dense{}
	eigen.VectorsTo(vectors)
	return eigen.Values(nil), vectors
}

// Axes has the principal axes of m as columns, the longest first. They are m's own if it is not finite.
func Axes(m *mat.Dense) *mat.Dense {
	cols := m.RawMatrix().Cols
	_, vectors := Eigen(lsq.Mul(m.T(), m))
	axes := mat.NewDense(cols, cols, nil)
	for c := range cols {
		axes.Set(c, c, 1)
		if vectors != nil {
			axes.SetCol(c, mat.Col(nil, cols-1-c, vectors))
		}
	}
	return axes
}
