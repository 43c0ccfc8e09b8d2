// Package rows picks, moves and sums the rows of matrices. Every result is a new one.
package rows

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Pick returns the listed rows of m.
func Pick(m *mat.Dense, list []int) *mat.Dense {
	picked := mat.NewDense(len(list), m.RawMatrix().Cols, nil)
	for t, i := range list {
		picked.SetRow(t, m.RawRowView(i))
	}
	return picked
}

// PickColumns copies the chosen columns, of which there must be at least one.
func PickColumns(x *mat.Dense, chosen []int) *mat.Dense {
	picked := mat.NewDense(x.RawMatrix().Rows, len(chosen), nil)
	for i := range x.RawMatrix().Rows {
		from, to := x.RawRowView(i), picked.RawRowView(i)
		for t, j := range chosen {
			to[t] = from[j]
		}
	}
	return picked
}

// Link puts each row of y beside the row of X that perm gives it.
func Link(y *mat.Dense, perm []int) *mat.Dense {
	linked := mat.NewDense(len(perm), y.RawMatrix().Cols, nil)
	for i, j := range perm {
		linked.SetRow(j, y.RawRowView(i))
	}
	return linked
}

// Pairs lists the rows that perm gives a partner, and those partners.
func Pairs(perm []int) (own, partners []int) {
	for i, j := range perm {
		if j >= 0 {
			own, partners = append(own, i), append(partners, j)
		}
	}
	return own, partners
}

// Sums has a row for each part, which no permutation within parts changes: the sum of its rows over
// the root of their number. Every such row then has the noise of a single one.
func Sums(m *mat.Dense, parts [][]int) *mat.Dense {
	sums := mat.NewDense(len(parts), m.RawMatrix().Cols, nil)
	for t, part := range parts {
		weight := 1 / math.Sqrt(float64(len(part)))
		for _, i := range part {
			floats.AddScaled(sums.RawRowView(t), weight, m.RawRowView(i))
		}
	}
	return sums
}

// Before keeps of each part the rows that come before the end.
func Before(parts [][]int, end int) [][]int {
	kept := make([][]int, len(parts))
	for t, part := range parts {
		count, _ := slices.BinarySearch(part, end)
		kept[t] = part[:count]
	}
	return kept
}

// Deviations takes from each row the mean of its part.
func Deviations(m *mat.Dense, parts [][]int) *mat.Dense {
	deviations := mat.DenseCopyOf(m)
	sums := Sums(m, parts)
	for t, part := range parts {
		weight := 1 / math.Sqrt(float64(len(part)))
		for _, i := range part {
			floats.AddScaled(deviations.RawRowView(i), -weight, sums.RawRowView(t))
		}
	}
	return deviations
}

// Mean is the mean of the rows.
func Mean(m *mat.Dense) []float64 {
	n, cols := m.Dims()
	mean := make([]float64, cols)
	for i := range n {
		floats.AddScaled(mean, 1/float64(n), m.RawRowView(i))
	}
	return mean
}

// Centred takes the mean from each row.
func Centred(m *mat.Dense) *mat.Dense {
	centred := clone(m)
	mean := Mean(m)
	for i := range m.RawMatrix().Rows {
		floats.Sub(centred.RawRowView(i), mean)
	}
	return centred
}

// Scaled returns the rows, each times its factor.
func Scaled(m *mat.Dense, factors []float64) *mat.Dense {
	scaled := clone(m)
	for i, factor := range factors {
		floats.Scale(factor, scaled.RawRowView(i))
	}
	return scaled
}

// Dots has the inner product of each row of a with that of b.
func Dots(a, b *mat.Dense) []float64 {
	products := make([]float64, a.RawMatrix().Rows)
	for i := range products {
		products[i] = floats.Dot(a.RawRowView(i), b.RawRowView(i))
	}
	return products
}

// SquaredLengths has each row's.
func SquaredLengths(m *mat.Dense) []float64 { return Dots(m, m) }

// Sorted has the entries of a column in rising order.
func Sorted(column *mat.Dense) []float64 {
	return slices.Sorted(slices.Values(column.RawMatrix().Data))
}

// Moved counts the rows that perm takes from their places.
func Moved(perm []int) (count int) {
	for i, j := range perm {
		if i != j {
			count++
		}
	}
	return count
}

// Movable counts the rows that are not alone in their part.
func Movable(parts [][]int) (count int) {
	for _, part := range parts {
		if len(part) > 1 {
			count += len(part)
		}
	}
	return count
}

// Ones is a weight of 1 for each of n rows.
func Ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// Identity is that matrix.
func Identity(n int) *mat.Dense { return mat.DenseCopyOf(mat.NewDiagDense(n, Ones(n))) }

// Columns returns those of m from the first up to the end, or nil if there are none.
func Columns(m *mat.Dense, first, end int) *mat.Dense {
	if first == end {
		return nil
	}
	return mat.DenseCopyOf(m.Slice(0, m.RawMatrix().Rows, first, end))
}

// Beside joins the columns of those matrices that are not nil. It is nil if all are.
func Beside(matrices ...*mat.Dense) *mat.Dense {
	var n, width int
	for _, m := range matrices {
		if m != nil {
			n = m.RawMatrix().Rows
			width += m.RawMatrix().Cols
		}
	}
	if width == 0 {
		return nil
	}
	joined := mat.NewDense(n, width, nil)
	for i := range n {
		rest := joined.RawRowView(i)
		for _, m := range matrices {
			if m != nil {
				rest = rest[copy(rest, m.RawRowView(i)):]
			}
		}
	}
	return joined
}

// Column is a matrix that shares these values.
func Column(values []float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

// WithOnes adds a last column of ones, for an intercept.
func WithOnes(m *mat.Dense) *mat.Dense {
	n, _ := m.Dims()
	return Beside(m, Column(Ones(n)))
}

// Less takes from a those of the others that are not nil.
func Less(a *mat.Dense, others ...*mat.Dense) *mat.Dense {
	difference := clone(a)
	for _, b := range others {
		if b != nil {
			floats.Sub(difference.RawMatrix().Data, b.RawMatrix().Data)
		}
	}
	return difference
}

// clone is mat.DenseCopyOf in one pass, since that clears the memory and then copies row by row.
func clone(m *mat.Dense) *mat.Dense {
	raw := m.RawMatrix()
	if raw.Stride != raw.Cols {
		return mat.DenseCopyOf(m)
	}
	return mat.NewDense(raw.Rows, raw.Cols, slices.Clone(raw.Data[:raw.Rows*raw.Cols]))
}
