package assign

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial, on 2,000 and 10,000 rows.
const (
	// The direct method may spend as much as so many scans of every row. It gets the share
	// headStart of that at once, and the rest as it places rows.
	directScans = 20
	headStart   = 0.1
	// Scanning a row costs as much as expanding scanOverhead rows, and one more for
	// every columnsPerExpansion columns.
	scanOverhead        = 10
	columnsPerExpansion = 256
)

// errLongPaths ends the direct method when an auction would be faster.
var errLongPaths = errors.New("assign: the augmenting paths are too long")

// solveRectangle is [Solve] of loaded scores with fewer rows than columns. Their proof has a
// second condition: the columns left over must be the cheapest.
//
// The direct method meets it by starting every column at the same price, since paths raise
// only the prices of taken columns. An auction would leave dear columns vacant. So if the
// rows compete hard enough to need one, they go into a square problem instead.
func (s *solver) solveRectangle(ctx context.Context, scores Scores) ([]int, error) {
	rows, nearlySquare := s.n, scores.nearlySquare()
	err := s.solveDirectly(ctx, nearlySquare)
	if errors.Is(err, errLongPaths) && nearlySquare {
		if perm, err := s.solveFromSquare(ctx, scores); !errors.Is(err, errLongPaths) {
			return perm, err
		}
	}
	if errors.Is(err, errLongPaths) {
		err = s.solvePadded(ctx, scores)
	}
	if err != nil {
		return nil, err
	}
	return s.permutation()[:rows], nil
}

// solveDirectly gives up at once on a jammed problem if there is a quicker way.
func (s *solver) solveDirectly(ctx context.Context, hasQuickerWay bool) error {
	s.ctx = ctx
	if err := s.beginMerged(); err != nil {
		return err
	}
	if hasQuickerWay && jammed*len(s.free) > s.n {
		return errLongPaths
	}
	return s.augment()
}

func (s *solver) solvePadded(ctx context.Context, scores Scores) error {
	s.load(scores.padded())
	s.hasPadding = true
	return s.solve(ctx)
}

// levelPrices gives every column the price 0 in the scores as given. Centring the left took
// ⟨centre, Rightⱼ⟩ from column j's scores, so it comes off the price too.
func (s *solver) levelPrices() {
	for j := range s.cols {
		s.setPrice(int32(j), -kernel.Dot(s.left.centre, s.rightRow(j)))
	}
}

// overBudget reports whether the direct method has spent too much on this share of its paths.
func (s *solver) overBudget(share float64) bool {
	scanCost := scanOverhead + s.cols/columnsPerExpansion
	spent := s.search.expansions + s.search.reveals*scanCost
	return float64(spent) > (headStart+share)*float64(directScans*s.n*scanCost)
}

// padded returns the square problem in which rows of zeros take the spare columns.
func (s Scores) padded() Scores {
	left := mat.NewDense(s.Right.RawMatrix().Rows, s.Right.RawMatrix().Cols, nil)
	left.Copy(s.Left)
	s.Left = left
	return s
}

// matchRectangle is [Match] of finite matrices, where Y has fewer rows than F.
func matchRectangle(ctx context.Context, y, f *mat.Dense) ([]int, error) {
	scores := distanceScores(y, f)
	if k := y.RawMatrix().Cols; k > 1 {
		if !new(pairFinder).hasClosePair(mat.DenseCopyOf(f).RawMatrix().Data, k, largest(f)) {
			return Solve(ctx, scores)
		}
		if perm, err := matchApart(ctx, y, f); perm != nil || err != nil {
			return perm, err
		}
		perm, err := Solve(ctx, scores)
		if err != nil {
			return nil, err
		}
		return perm, refineRectangle(ctx, y, f, perm)
	}
	size := max(exponent(largest(y)), exponent(largest(f)))
	perm, err := matchOnLine(ctx, shifted(y, -size).RawMatrix().Data, shifted(f, -size).RawMatrix().Data)
	if err != nil {
		return nil, err
	}
	// The line keeps its digits, but the scores by which ties are judged may not.
	settled := slices.Clone(perm)
	new(problem).settleTies(scores, settled)
	if slices.Equal(settled, perm) {
		return perm, nil
	}
	return settled, refineRectangle(ctx, y, f, settled)
}
