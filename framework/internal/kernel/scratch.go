package kernel

import (
	"sync"

	"gonum.org/v1/gonum/mat"
)

// mostScratch is the most values worth keeping. More would not stay in a cache, and would raise the peak of memory.
const mostScratch = 1 << 19

// Scratch is memory for a matrix that does not outlive a call. Being warm, it is faster than new memory,
// and it leaves no garbage. A nil Scratch gives new memory.
type Scratch struct{ values []float64 }

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// Borrow returns a Scratch that is the caller's alone until it is released.
func Borrow() *Scratch { return scratches.Get().(*Scratch) }

// Release ends the use of the Scratch and of its matrix.
func (s *Scratch) Release() { scratches.Put(s) }

// Matrix returns one with any content, in place of the last.
func (s *Scratch) Matrix(rows, cols int) *mat.Dense {
	size := rows * cols
	if s == nil || size > mostScratch {
		return mat.NewDense(rows, cols, nil)
	}
	if len(s.values) < size {
		s.values = make([]float64, size)
	}
	return mat.NewDense(rows, cols, s.values[:size])
}
