package lsq

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// Mul returns the product a·b. It panics if the shapes do not agree.
func Mul(a, b mat.Matrix) *mat.Dense {
	rows, _ := a.Dims()
	_, cols := b.Dims()
	product := mat.NewDense(rows, cols, nil)
	addProduct(product, a, b)
	return product
}

// MulInto is [Mul] into a matrix of the right shape, which must share no memory with a or b.
func MulInto(product *mat.Dense, a, b mat.Matrix) {
	zero(product)
	addProduct(product, a, b)
}

func zero(m *mat.Dense) {
	if raw := m.RawMatrix(); raw.Stride == raw.Cols {
		clear(raw.Data[:raw.Rows*raw.Cols])
		return
	}
	m.Zero()
}

func addProduct(sum *mat.Dense, a, b mat.Matrix) {
	left, right := view(a), view(b)
	if left.Cols != right.Rows {
		panic(mat.ErrShape)
	}
	if right.ColStep != 1 {
		right = view(mat.DenseCopyOf(b))
	}
	kernel.MulAdd(view(sum), left, right, 1)
}

// view copies only what is neither dense nor the transpose of that.
func view(m mat.Matrix) kernel.Matrix {
	switch m := m.(type) {
	case *mat.Dense:
		return kernel.View(m)
	case mat.Transpose:
		return view(m.Matrix).T()
	default:
		return view(mat.DenseCopyOf(m))
	}
}

// SumInto sets each row g of sums to the sum of the rows i of m that have groups[i] = g. It panics
// if the shapes do not agree, if either matrix is a slice of a wider one, or if a group has no row in sums.
func SumInto(sums, m *mat.Dense, groups []int32) {
	to, from := sums.RawMatrix(), m.RawMatrix()
	if to.Cols != from.Cols || to.Stride != to.Cols || from.Stride != from.Cols || len(groups) != from.Rows {
		panic(mat.ErrShape)
	}
	for _, group := range groups {
		if uint(group) >= uint(to.Rows) {
			panic(mat.ErrRowAccess)
		}
	}
	zero(sums)
	kernel.Scatter(to.Data, from.Data, groups, from.Cols)
}
