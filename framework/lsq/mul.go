package lsq

import "gonum.org/v1/gonum/mat"

// Mul returns the product a·b. It panics if the shapes do not agree.
func Mul(a, b mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Mul(a, b)
	return &product
}

// gram returns XᵀX.
func gram(x *mat.Dense) *mat.SymDense {
	var g mat.SymDense
	g.SymOuterK(1, x.T())
	return &g
}
