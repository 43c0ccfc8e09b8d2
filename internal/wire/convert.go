package wire

import (
	"encoding/binary"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// NewMatrix encodes m. A nil matrix stays nil.
func NewMatrix(m *mat.Dense) *Matrix {
	if m == nil {
		return nil
	}
	rows, cols := m.Dims()
	data := make([]byte, 8*rows*cols)
	for i := range rows {
		row := data[8*i*cols:]
		for j, v := range m.RawRowView(i) {
			binary.LittleEndian.PutUint64(row[8*j:], math.Float64bits(v))
		}
	}
	return &Matrix{Rows: uint32(rows), Cols: uint32(cols), Data: data}
}

// Dense decodes m. A nil matrix stays nil.
func (m *Matrix) Dense() (*mat.Dense, error) {
	if m == nil {
		return nil, nil
	}
	size := uint64(m.Rows) * uint64(m.Cols)
	if size == 0 || len(m.Data)%8 != 0 || size != uint64(len(m.Data)/8) {
		return nil, fmt.Errorf("a %d×%d matrix came with %d bytes", m.Rows, m.Cols, len(m.Data))
	}
	values := make([]float64, size)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(m.Data[8*i:]))
	}
	return mat.NewDense(int(m.Rows), int(m.Cols), values), nil
}

// NewPermutation encodes perm. A nil permutation stays nil.
func NewPermutation(perm []int) *Permutation {
	if perm == nil {
		return nil
	}
	return &Permutation{Rows: convertInts[int64](perm)}
}

// Ints decodes p without checking it. A nil permutation stays nil.
func (p *Permutation) Ints() []int {
	if p == nil {
		return nil
	}
	return convertInts[int](p.Rows)
}

func convertInts[To, From int | int64](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}
