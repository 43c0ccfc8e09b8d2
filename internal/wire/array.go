package wire

import "gonum.org/v1/gonum/mat"

// NewArray takes a 1×1 matrix for a number, and any other single column for a vector.
func NewArray(m *mat.Dense) *Array {
	rows, cols := m.Dims()
	shape := []int64{int64(rows), int64(cols)}
	for len(shape) > 0 && shape[len(shape)-1] == 1 {
		shape = shape[:len(shape)-1]
	}
	return &Array{Shape: shape, Values: mat.DenseCopyOf(m).RawMatrix().Data}
}

// SideBySide is the array whose columns are these permutations, which are of one length.
func SideBySide(perms [][]int) *Array {
	a := &Array{Type: Array_WHOLE, Shape: []int64{int64(len(perms[0])), int64(len(perms))}}
	for i := range perms[0] {
		for _, perm := range perms {
			a.Values = append(a.Values, float64(perm[i]))
		}
	}
	return a
}

// Dims is the shape, which is empty for a number.
func (a *Array) Dims() []int { return convert[int](a.Shape) }

// Dense shares the values of a checked array. A vector becomes a column, and an empty array nil.
func (a *Array) Dense() *mat.Dense {
	if len(a.Values) == 0 {
		return nil
	}
	dims := append(a.Dims(), 1, 1)
	return mat.NewDense(dims[0], dims[1], a.Values)
}
