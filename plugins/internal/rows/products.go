package rows

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// batch is the number of rows that Products holds at once.
const batch = 512

// Filler writes one row of a matrix that is never held whole.
type Filler func(out []float64, row int)

// Products returns AᵀB, for matrices of n rows and these widths. A nil b is a again.
func Products(n, aWidth, bWidth int, a, b Filler) *mat.Dense {
	sum := mat.NewDense(aWidth, bWidth, nil)
	product := mat.NewDense(aWidth, bWidth, nil)
	left, right := mat.NewDense(min(n, batch), aWidth, nil), mat.NewDense(min(n, batch), bWidth, nil)
	for first := 0; first < n; first += batch {
		count := min(batch, n-first)
		own := filled(left, first, count, a)
		other := own
		if b != nil {
			other = filled(right, first, count, b)
		}
		lsq.MulInto(product, own.T(), other)
		sum.Add(sum, product)
	}
	return sum
}

func filled(m *mat.Dense, first, count int, fill Filler) *mat.Dense {
	for t := range count {
		fill(m.RawRowView(t), first+t)
	}
	return m.Slice(0, count, 0, m.RawMatrix().Cols).(*mat.Dense)
}

// EachProduct visits each row of a·b, and holds only so many at once. Visit may overwrite the row.
func EachProduct(a, b *mat.Dense, held int, visit func(i int, row []float64)) {
	n, inner := a.Dims()
	_, width := b.Dims()
	buffer := mat.NewDense(min(n, held), width, nil)
	for first := 0; first < n; first += held {
		end := min(first+held, n)
		lsq.MulInto(buffer.Slice(0, end-first, 0, width).(*mat.Dense), a.Slice(first, end, 0, inner), b)
		for i := first; i < end; i++ {
			visit(i, buffer.RawRowView(i-first))
		}
	}
}
