package framework

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
)

// Side information is what an analyst may know without knowing the answer. An estimator whose
// [Info.Uses] names one of these finds it in [Problem.Inputs], whenever it is told.
const (
	// Blocks has a number for each row of X, from 0. Rows move only among those of equal number.
	Blocks = "blocks"
	// Trusted is 1 for each row of X that is known to be in place, and 0 for the others.
	Trusted = "trusted"
	// LinkScores is n×k: what may predict that a row's link is wrong.
	LinkScores = "scores"
)

// Blocks returns nil unless the estimator was told them.
func (p Problem) Blocks() []int {
	return column(p.Inputs[Blocks], func(v float64) int { return int(v) })
}

// Trusted returns nil unless the estimator was told which rows are.
func (p Problem) Trusted() []bool {
	return column(p.Inputs[Trusted], func(v float64) bool { return v != 0 })
}

// Partition matches rows within their blocks, and leaves the trusted ones in place. It is nil if
// the estimator was told neither, and can be used all the same.
func (p Problem) Partition() *assign.Partition { return assign.NewPartition(p.Blocks(), p.Trusted()) }

func column[T any](m *mat.Dense, convert func(float64) T) []T {
	if m == nil {
		return nil
	}
	values := make([]T, m.RawMatrix().Rows)
	for i := range values {
		values[i] = convert(m.At(i, 0))
	}
	return values
}
