package lsq

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// Mul returns the product a·b. It panics if the shapes do not agree.
func Mul(a, b mat.Matrix) *mat.Dense {
	left, right := view(a), view(b)
	if left.Cols != right.Rows {
		panic(mat.ErrShape)
	}
	if right.ColStep != 1 {
		right = view(mat.DenseCopyOf(b))
	}
	product := mat.NewDense(left.Rows, right.Cols, nil)
	kernel.MulAdd(view(product), left, right, 1)
	return product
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
