package lsq

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// gramRows is the number of weighted rows that are held at once, so that a long X is never copied.
const gramRows = 512

// Gram returns Xᵀ·diag(weights)·X, for weights of 0 or more.
func Gram(x *mat.Dense, weights []float64) *mat.Dense {
	n, p := x.Dims()
	gram := mat.NewDense(p, p, nil)
	batch := mat.NewDense(min(n, gramRows), p, nil)
	for first := 0; first < n; first += gramRows {
		count := min(gramRows, n-first)
		for t := range count {
			floats.ScaleTo(batch.RawRowView(t), math.Sqrt(weights[first+t]), x.RawRowView(first+t))
		}
		rows := view(batch).Block(0, 0, count, p)
		kernel.MulAddUpper(view(gram), rows.T(), rows, 1)
	}
	for i := range p {
		for j := range i {
			gram.Set(i, j, gram.At(j, i))
		}
	}
	return gram
}

// InverseRoot returns the upper triangular W with W·Wᵀ = S⁻¹. It has NaN unless S is positive definite.
func InverseRoot(s *mat.Dense) *mat.Dense {
	p, _ := s.Dims()
	w := mat.NewDense(p, p, nil)
	invertFactor(view(w), view(mat.DenseCopyOf(s)), make([]float64, p*p/2+p))
	return w
}
