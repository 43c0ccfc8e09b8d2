package wire

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"gonum.org/v1/gonum/mat"
)

// Matrices cross as they lie in memory, which is right on a little-endian processor.
func init() {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		panic("unshuffle needs a little-endian processor")
	}
}

// NewMatrix encodes m, whose memory it may share. A nil matrix stays nil.
func NewMatrix(m *mat.Dense) *Matrix {
	if m == nil {
		return nil
	}
	rows, cols := m.Dims()
	if m.RawMatrix().Stride != cols {
		m = mat.DenseCopyOf(m)
	}
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(m.RawMatrix().Data))), 8*rows*cols)
	return &Matrix{Rows: uint32(rows), Cols: uint32(cols), Data: data}
}

// Dense decodes m, whose memory it shares. A nil matrix stays nil.
func (m *Matrix) Dense() (*mat.Dense, error) {
	if m == nil {
		return nil, nil
	}
	size := uint64(m.Rows) * uint64(m.Cols)
	if size == 0 || len(m.Data)%8 != 0 || size != uint64(len(m.Data)/8) {
		return nil, fmt.Errorf("a %d×%d matrix came with %d bytes", m.Rows, m.Cols, len(m.Data))
	}
	return mat.NewDense(int(m.Rows), int(m.Cols), unsafe.Slice((*float64)(unsafe.Pointer(&m.Data[0])), size)), nil
}

// shape returns a matrix like m that has no data.
func (m *Matrix) shape() *Matrix { return &Matrix{Rows: m.Rows, Cols: m.Cols} }

// NewPermutation encodes perm. A nil permutation stays nil.
func NewPermutation(perm []int) *Permutation {
	if perm == nil {
		return nil
	}
	return &Permutation{Rows: convert[int64](perm)}
}

// Ints decodes p without checking it. A nil permutation stays nil.
func (p *Permutation) Ints() []int {
	if p == nil {
		return nil
	}
	return convert[int](p.Rows)
}

// NewPermutations encodes one permutation for each column of Y.
func NewPermutations(perms [][]int) (encoded []*Permutation) {
	for _, perm := range perms {
		encoded = append(encoded, &Permutation{Rows: convert[int64](perm)})
	}
	return encoded
}

// Permutations is the inverse of [NewPermutations].
func Permutations(encoded []*Permutation) (perms [][]int) {
	for _, perm := range encoded {
		perms = append(perms, perm.Ints())
	}
	return perms
}

func convert[To, From int | int64 | float64](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}

// Column is the matrix of a vector, or nil for an empty one.
func Column(values []int) *mat.Dense {
	if len(values) == 0 {
		return nil
	}
	return mat.NewDense(len(values), 1, convert[float64](values))
}

// FlagColumn is [Column] with 1 for true and 0 for false.
func FlagColumn(flags []bool) *mat.Dense {
	values := make([]int, len(flags))
	for i, set := range flags {
		if set {
			values[i] = 1
		}
	}
	return Column(values)
}
