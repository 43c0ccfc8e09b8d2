package lsq

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// Limits on an upper bound of XᵀX's condition number. Below the first, the normal
// equations err by about 1e-10. Below the second, they can still precondition X.
const (
	maxCondition       = 1e6
	maxSecondCondition = 1e12
)

const (
	// A column's squared length must leave room, within float64, for products with others.
	leastSquare, mostSquare = 1e-250, 1e250
	// smallOrder is the order up to which plain loops invert a factor. Larger ones are split
	// at a multiple of it, which fills the kernels' vectors.
	smallOrder = 8
)

// byCholesky solves the normal equations, or else uses them to precondition x first. It reports false
// if x is too ill-conditioned for both.
func byCholesky(x *mat.Dense) (factors, bool) {
	f := factors{q: x, p: x.RawMatrix().Cols}
	var condition float64
	f.w, condition = whitener(f.q)
	if condition > maxCondition && condition <= maxSecondCondition {
		f.q, f.outer = Mul(x, f.w), f.w
		f.w, condition = whitener(f.q)
	}
	return f, condition <= maxCondition
}

// whitener returns a W that makes the columns of X·W orthonormal, and a bound on the
// condition number of XᵀX with X's columns at unit length: NaN if it is singular.
func whitener(x *mat.Dense) (w *mat.Dense, condition float64) {
	_, p := x.Dims()
	w = mat.NewDense(p, p, nil)
	gram := mat.NewDense(p, p, nil)
	kernel.MulAddUpper(view(gram), view(x).T(), view(x), 1)
	lengths, inverses, sums := make([]float64, p), make([]float64, p), make([]float64, p)
	for j := range lengths {
		square := gram.At(j, j)
		if !(square > leastSquare && square < mostSquare) {
			return nil, math.NaN()
		}
		lengths[j] = math.Sqrt(square)
		inverses[j] = 1 / lengths[j]
	}
	// The largest absolute row sum bounds the largest eigenvalue.
	for i := range p {
		row := gram.RawRowView(i)
		sum := 1.0
		for j := i + 1; j < p; j++ {
			size := math.Abs(row[j]) * inverses[i] * inverses[j]
			sum += size
			sums[j] += size
		}
		sums[i] += sum
	}
	invertFactor(view(w), view(gram), make([]float64, p*p/2+p))
	// The inverse's trace bounds the inverse of the smallest eigenvalue.
	trace := 0.0
	for i, length := range lengths {
		row := w.RawRowView(i)[i:]
		trace += length * length * floats.Dot(row, row)
	}
	return w, floats.Max(sums) * trace
}

// invertFactor writes U⁻¹ into the zeros of w, where g = UᵀU. It reads g's upper
// triangle and destroys it. Halving turns nearly all the work into products.
func invertFactor(w, g kernel.Matrix, scratch []float64) {
	p := g.Rows
	if p <= smallOrder {
		invertSmallFactor(w, g)
		return
	}
	top := (p/2 + smallOrder - 1) / smallOrder * smallOrder
	rest := p - top
	w11, w12, w22 := w.Block(0, 0, top, top), w.Block(0, top, top, rest), w.Block(top, top, rest, rest)
	g22 := g.Block(top, top, rest, rest)
	invertFactor(w11, g.Block(0, 0, top, top), scratch)

	u12 := kernel.Matrix{Data: scratch[:top*rest], Rows: top, Cols: rest, RowStep: rest, ColStep: 1}
	clear(u12.Data)
	g12 := g.Block(0, top, top, rest)
	kernel.MulAdd(u12, w11.T(), g12, 1)
	kernel.MulAddUpper(g22, u12.T(), u12, -1)
	for i := range top {
		clear(g12.Data[i*g12.RowStep:][:rest])
	}
	kernel.MulAdd(g12, w11, u12, 1)

	invertFactor(w22, g22, scratch)
	kernel.MulAdd(w12, g12, w22, -1)
}

func invertSmallFactor(w, g kernel.Matrix) {
	p := g.Rows
	for j := range p {
		u := g.Data[j*g.RowStep:][:p]
		inverse := 1 / math.Sqrt(u[j])
		for l := j + 1; l < p; l++ {
			u[l] *= inverse
		}
		for i := j + 1; i < p; i++ {
			below := g.Data[i*g.RowStep:][:p]
			for l := i; l < p; l++ {
				below[l] -= u[i] * u[l]
			}
		}
		w.Data[j*w.RowStep+j] = 1
		for i := range j + 1 {
			row := w.Data[i*w.RowStep:][:p]
			row[j] *= inverse
			for l := j + 1; l < p; l++ {
				row[l] -= row[j] * u[l]
			}
		}
	}
}
