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
//   - scan.go lists each row's best columns. They are found in float32 by filter.go, or at a
//     low rank with many rows by tree.go; index.go chooses.
//   - start.go guesses the prices by coordinate, from a coarser problem (coarse.go) or from clusters (transport.go).
//   - auction.go brings the prices close with the bids of bid.go, forest.go places most of the rows
//     that are then free, and augment.go finishes exactly.
//   - refine.go solves again any tight cluster that lay too far from the centre to keep its digits.
//     closepair.go tells whether there can be one, and apart.go solves it apart from the start if it can.
//   - cycles.go settles ties in favour of leaving rows in place.
//
// A [Partition] solves blocks of rows apart in parts.go, and small.go takes the small ones.
// A [Matcher] starts each problem from the prices of the last.
// With fewer rows than columns, go on to rectangle.go, nearly.go, distance.go and line.go instead.
//
// # Why it is exact
//
// An assignment is optimal if prices exist under which every row holds a most profitable column. The solver ends only
// with such prices, up to float64 rounding:
//
//  1. A scan rules columns out, and scores the candidates in float64. It uses a float32 product, whose rounding error
//     is bounded rigorously. Up to rank 3 from 8,000 rows on, and at rank 4 from 25,000, it uses a tree of boxes
//     instead, each with a bound on the profit within. From rank 3 on, the product takes over again if the tree rules
//     out too little. Prices only rise, so a bound stays true.
//  2. Rows take their first choices. If few collide, that is nearly all the work.
//  3. Otherwise an auction with a shrinking step brings the prices close. It may start from the prices of a coarser
//     problem, of the clusters, or of the last match, and may exchange the two sides. All this affects only speed:
//     every row that is not exactly content is freed afterwards.
//  4. With a tree, a search from all the free rows at once places most of them, and every row is checked again.
//  5. Shortest augmenting paths place the rest, scanning a row again whenever its bound could hide a shorter path.
//
// A score's rounding grows with the square of the distance from the centre, and in a tight cluster far away it could
// decide between neighbours. So if two columns are within 4·10⁻⁶ of the data's extent, each cluster is solved around
// its own centre: from the start if each has enough columns for its rows, and otherwise after the whole, which then
// takes cubic time. Tests check clusters up to 10⁹ spreads apart in exact arithmetic. Which rows cross between clusters
// of unequal sizes is still decided at the rounding of the whole.
//
// At rank one without a sparse term it sorts. Exact copies of a row share one column with several seats. Tests check
// the prices against every score, with the filter, the tree and remembered prices. They run every version of the
// kernels that the processor has.
//
// Blocks are solved apart. One of up to 256 rows skips the preparations: its profits are computed in float64, a row at
// a time, and shortest paths place the rows that collide. If many do, or its values are extreme, it goes to the general
// solver.
//
// With fewer rows than columns, the columns left over must also be the cheapest. The solver starts all columns at one
// price and skips the auction, so that only taken columns grow dearer. If the paths get long, it adds rows of zeros and
// solves that square problem. At rank one, Match sorts and finds the paths along the line. Tests compare all three with
// brute force, and with a dense solver at n = 240.
//
// Match solves far clusters again here too, but Solve is exact only up to the rounding of its scores. Distances vanish
// beside a row that is over about 1e150 times farther out.
package assign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Scores is the r×n matrix Left·Rightᵀ + Sparse, with r ≤ n.
type Scores struct {
	Left, Right *mat.Dense // r×k and n×k
	Sparse      []Entry    // entries at the same position add up
}

// Entry is one element of a sparse matrix.
type Entry struct {
	Row, Col int
	Value    float64
}

// Match returns the perm that minimises Σᵢ ‖Yᵢ − F_perm[i]‖². Y may have fewer rows than F.
// Then perm has an entry for each row of Y, all different.
//
// With equally many rows this is [Solve] with Y on the left and F on the right, which
// maximises Σᵢ ⟨Yᵢ, F_perm[i]⟩. With fewer it is not: each row of F that is used also
// costs ‖Fⱼ‖²/2, so the scale of F matters.
func Match(ctx context.Context, y, f *mat.Dense) ([]int, error) {
	return matchFrom(ctx, Scores{Left: y, Right: f}, nil)
}

// matchFrom takes Y on the left and F on the right.
func matchFrom(ctx context.Context, sides Scores, last *memory) ([]int, error) {
	if needsDistances(sides) {
		return matchRectangle(ctx, sides.Left, sides.Right)
	}
	return solveFrom(ctx, sides, last)
}

// Identity is the permutation that moves none of n rows.
func Identity(n int) []int {
	perm := make([]int, n)
	for i := range perm {
		perm[i] = i
	}
	return perm
}

// Solve returns the perm that maximises the sum of the scores at (i, perm[i]). It has
// an entry for each row of Left, and they are all different.
//
// It moves no cycle or chain of rows that gains only rounding error, so it returns the
// identity whenever that is optimal. It fails on values that are not finite, if Left
// has more rows than Right, and when ctx is cancelled.
func Solve(ctx context.Context, scores Scores) ([]int, error) { return solveFrom(ctx, scores, nil) }

// solveFrom starts from the memory of a like problem, if there is one, and renews it.
func solveFrom(ctx context.Context, scores Scores, last *memory) ([]int, error) {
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
	var err error
	switch plain := len(scores.Sparse) == 0; {
	case plain && s.k == 1 || s.width == 1:
		perm = matchByRank(mat.Col(nil, 0, scores.Left), mat.Col(nil, 0, scores.Right))
	case s.n < s.width:
		perm, err = s.solveRectangle(ctx, scores)
	case plain && s.hasCloseColumns():
		perm, err = matchApart(ctx, scores.Left, scores.Right) // This may decline.
	}
	if err != nil {
		return nil, err
	}
	if perm != nil {
		s.settleTies(scores, perm)
		return perm, nil
	}
	if last.serves(s.n) {
		return s.solveAgain(ctx, scores, last)
	}
	if err := s.solve(ctx); err != nil {
		return nil, err
	}
	return s.conclude(scores, last)
}

// conclude reads off the answer to solved scores, and leaves the prices in any memory.
func (s *solver) conclude(scores Scores, next *memory) ([]int, error) {
	doubts, transposed := s.doubts(), s.transposed
	leftScale, rightScale := s.left.scale, s.right.scale
	residuals, err := s.residualsFor(next)
	if err != nil {
		return nil, err
	}
	perm := s.permutation()
	if transposed && doubts != nil {
		leftScale, rightScale = rightScale, leftScale
		holders := inverse(perm)
		for t, d := range doubts {
			doubts[t].row = holders[d.row]
		}
	}
	if err := (refinement{scores, perm, leftScale, rightScale}).refine(s.ctx, doubts); err != nil {
		return nil, err
	}
	s.settleTies(scores, perm)
	next.keep(perm, residuals)
	return perm, nil
}

func (s Scores) validate() error {
	if s.Left == nil || s.Right == nil || s.Left.IsEmpty() || s.Right.IsEmpty() {
		return errors.New("assign: Left and Right must both have rows")
	}
	r, k := s.Left.Dims()
	n, cols := s.Right.Dims()
	if cols != k {
		return fmt.Errorf("assign: Left is %d×%d but Right is %d×%d", r, k, n, cols)
	}
	if r > n {
		return fmt.Errorf("assign: Left has %d rows but Right has only %d; each row of Left needs its own", r, n)
	}
	for i, e := range s.Sparse {
		if e.Row < 0 || e.Row >= r || e.Col < 0 || e.Col >= n {
			return fmt.Errorf("assign: Sparse[%d] is at (%d, %d), outside %d×%d", i, e.Row, e.Col, r, n)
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
