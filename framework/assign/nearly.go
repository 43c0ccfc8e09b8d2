package assign

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// fewSpare is the most spare columns for which a path each costs less than an auction.
const fewSpare = 128

// nearlySquare reports whether the scores have few spare columns, and are those of distances: the last column of
// Left is constant, so it only adds a term for each column.
func (s Scores) nearlySquare() bool {
	r, k := s.Left.Dims()
	last := s.Left.ColView(k - 1)
	return s.Right.RawMatrix().Rows-r <= fewSpare && k > 2 && len(s.Sparse) == 0 && mat.Min(last) == mat.Max(last)
}

// solveFromSquare first solves a square problem, in which a term for each column changes nothing, and a tree can
// serve. Its prices leave every true row content, so only the padding needs paths. It returns errLongPaths if
// there are no prices to be had.
func (s *solver) solveFromSquare(ctx context.Context, scores Scores) ([]int, error) {
	r, k := scores.Left.Dims()
	n, _ := scores.Right.Dims()
	// The rows that fill it up are copies of columns, since those are like the rows that are missing.
	square := Scores{Left: mat.NewDense(n, k-1, nil), Right: mat.DenseCopyOf(scores.Right.Slice(0, n, 0, k-1))}
	square.Left.Copy(square.Right)
	square.Left.Copy(scores.Left)
	s.load(square)
	if err := s.solve(ctx); err != nil {
		return nil, err
	}
	if !s.canFlip() {
		return nil, errLongPaths
	}
	given := s.givenPrices()
	for j := range given {
		given[j] += scores.Left.At(0, k-1) * scores.Right.At(j, k-1)
	}
	order := s.permutation()

	s.load(scores.padded().withColumns(order))
	s.hasPadding = true
	prices := make([]float64, n)
	for col, j := range order {
		prices[col] = s.ownPrice(col, given[j])
	}
	if prices = s.usable(prices); prices == nil {
		return nil, errLongPaths
	}
	if err := s.beginAt(prices); err != nil {
		return nil, err
	}
	s.seatInPlace()
	if err := s.finish(); err != nil {
		return nil, err
	}
	perm := s.permutation()[:r]
	for i, col := range perm {
		perm[i] = order[col]
	}
	return perm, nil
}
