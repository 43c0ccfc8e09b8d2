// Package assign solves linear assignment problems exactly when their scores are
// a product of two thin matrices, plus an optional sparse term.
//
// [Scores] go in, and out comes perm, in which perm[i] is the row of Right that goes
// with row i of Left. The score matrix is never built. The solver keeps a price for
// each column, and calls a score less its column's price a profit. An assignment is
// optimal once every row is content, which is to say that it holds a most profitable
// column.
//
// Start reading at [Solve], and go on to solver.go, which orders the stages:
//
//   - problem.go scales and centres the factors, and copies.go merges equal rows.
//   - scan.go lists each row's best columns, which filter.go finds in float32.
//   - auction.go brings the prices close, and augment.go finishes exactly.
//   - cycles.go settles ties in favour of leaving rows in place.
package assign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Scores is the n×n matrix Left·Rightᵀ + Sparse.
type Scores struct {
	Left, Right *mat.Dense // both n×k
	Sparse      []Entry    // entries at the same position add up
}

// Entry is one element of a sparse matrix.
type Entry struct {
	Row, Col int
	Value    float64
}

// Match returns the perm that maximises Σᵢ ⟨Yᵢ, F_perm[i]⟩, which also minimises
// Σᵢ ‖Yᵢ − F_perm[i]‖². It is [Solve] with Y on the left and F on the right.
func Match(ctx context.Context, y, f *mat.Dense) ([]int, error) {
	return Solve(ctx, Scores{Left: y, Right: f})
}

// Identity is the permutation that moves none of n rows.
func Identity(n int) []int {
	perm := make([]int, n)
	for i := range perm {
		perm[i] = i
	}
	return perm
}

// Solve returns the perm that maximises the sum of the scores at (i, perm[i]).
// It moves no cycle of rows that gains only rounding error, so it returns the
// identity whenever that is optimal. It fails on values that are not finite, and
// when ctx is cancelled.
func Solve(ctx context.Context, scores Scores) ([]int, error) {
	if err := scores.validate(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := solvers.Get().(*solver)
	defer s.release()
	if !s.load(scores) {
		return nil, cmp.Or(checkFinite("Left", scores.Left), checkFinite("Right", scores.Right))
	}
	var perm []int
	sortable := s.k == 1 && len(scores.Sparse) == 0
	if sortable || s.n == 1 {
		perm = matchByRank(mat.Col(nil, 0, scores.Left), mat.Col(nil, 0, scores.Right))
	} else {
		if err := s.solve(ctx); err != nil {
			return nil, err
		}
		perm = s.permutation()
		if s.merged.of != nil {
			s.load(scores) // Ties are settled on the problem as it was before merging.
		}
	}
	s.restoreTiedRows(perm)
	s.undoIdleCycles(perm)
	return perm, nil
}

func (s Scores) validate() error {
	if s.Left == nil || s.Right == nil || s.Left.IsEmpty() {
		return errors.New("assign: Left and Right must both have rows")
	}
	n, k := s.Left.Dims()
	rows, cols := s.Right.Dims()
	if rows != n || cols != k {
		return fmt.Errorf("assign: Left is %d×%d but Right is %d×%d", n, k, rows, cols)
	}
	for i, e := range s.Sparse {
		if e.Row < 0 || e.Row >= n || e.Col < 0 || e.Col >= n {
			return fmt.Errorf("assign: Sparse[%d] is at (%d, %d), outside %d×%d", i, e.Row, e.Col, n, n)
		}
		if !finite(e.Value) {
			return fmt.Errorf("assign: Sparse[%d] is %v", i, e.Value)
		}
	}
	return nil
}

func checkFinite(name string, m *mat.Dense) error {
	for i := range m.RawMatrix().Rows {
		for j, v := range m.RawRowView(i) {
			if !finite(v) {
				return fmt.Errorf("assign: %s[%d, %d] is %v", name, i, j, v)
			}
		}
	}
	return nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
