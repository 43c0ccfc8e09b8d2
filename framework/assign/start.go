package assign

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial.
const (
	// Prices from a coarser problem pay from ampleFineness on.
	ampleFineness = 150.0
	// In a tree, the first step is stepPerFineness times the fineness, if more than one row in jammed collides.
	stepPerFineness = 0.022
	jammed          = 4
)

const (
	// wildPrice, in ranges of the scores, is a spread of prices at which they would begin to drown the scores.
	wildPrice = 4
	// A guess sees no row farther out than farthestRow times the columns, so its prices cost at most ten bits.
	farthestRow = 0x1p10
)

// spreadOut runs an auction from the best prices that it can guess.
func (s *solver) spreadOut() error {
	prices, err := s.clusterPrices()
	first := float64(clusterStep)
	if prices == nil && err == nil && s.needsCoarser(s.n) {
		prices, err = s.coarsePrices()
		// Those err by chance within a shortlist of groups, and the fineness of m rows grows as m^(2/k)/√m.
		first = coarseStep * math.Pow(groupSize*wantedFinds, 2/float64(s.k)-0.5)
	}
	if err != nil {
		return err
	}
	if prices == nil {
		return s.auction(s.coldStep(), lastStep)
	}
	if err := s.beginAt(prices); err != nil {
		return err
	}
	return s.auction(first, lastStep)
}

// coldStep is the first step from the starting prices, in score gaps.
func (s *solver) coldStep() float64 {
	if !s.hasTree() || jammed*len(s.free) <= s.n {
		return firstStep
	}
	return max(firstStep, stepPerFineness*min(s.fineness(), ampleFineness))
}

// fineness is how many score gaps the prices must move to make up for chance, which puts about √n more
// rows than columns on one side of the data.
func (s *solver) fineness() float64 {
	return s.typicalScore() / (s.scoreGap() * math.Sqrt(float64(s.n)))
}

// needsCoarser reports whether, to judge by so many rows, the prices should start from a coarser problem.
// By chance alone 1/e of the rows collide, and more where most columns are copies.
func (s *solver) needsCoarser(scanned int) bool {
	if !s.hasTree() || s.n <= leastCoarsened {
		return false
	}
	mostCollide := 2*len(s.free) > scanned && !s.mostlyCopies()
	return mostCollide || crowding*len(s.free) > scanned && s.fineness() > ampleFineness
}

// marginalPrices solves each coordinate on its own, by sorting, and adds up the prices. Those are nearly
// optimal if the coordinates are independent, however skewed or heavy their tails are.
// It also tells the tree which row would want each column.
func (s *solver) marginalPrices() []float64 {
	rows, columns, colOf := s.sides()
	sums := make([]float64, s.n)
	for c := range s.k {
		slopes, order := kernel.Sorted(mat.Col(nil, c, rows)), kernel.Sorted(mat.Col(nil, c, columns))
		for rank, column := range order {
			s.tree.bidder(int(colOf[column.Index]))[c] = slopes[rank].Value
		}
		// The sums run outwards from the median, so that a wild value drowns no other.
		for _, way := range []int{-1, 1} {
			var price float64
			for from, to := s.n/2, s.n/2+way; to >= 0 && to < s.n; from, to = to, to+way {
				price += (order[to].Value - order[from].Value) * (slopes[to].Value + slopes[from].Value) / 2
				sums[order[to].Index] += price
			}
		}
	}
	prices := make([]float64, s.cols)
	for j, col := range colOf {
		prices[col] = sums[j]
	}
	return s.usable(prices)
}

// sides returns the rows, and the columns with any copies written out. Those belong to colOf.
// Wild rows are pulled in, or a guess could make a column dear that none of them takes.
func (s *solver) sides() (left, right *mat.Dense, colOf []int32) {
	reach := farthestRow * kernel.Magnitude(s.right.rows)
	left = mat.NewDense(s.n, s.k, nil)
	left.Apply(func(_, c int, v float64) float64 {
		limit := reach * s.filter.up[c] * s.filter.up[c]
		return min(max(v, -limit), limit)
	}, mat.NewDense(s.n, s.k, s.left.rows))
	colOf = s.columnsOfGiven()
	return left, pickedRows(mat.NewDense(s.cols, s.k, s.right.rows), colOf), colOf
}

// givenPrice is a column's price in the scores as they were given, before centring and scaling.
func (p *problem) givenPrice(col int, price float64) float64 {
	return (price + kernel.Dot(p.left.centre, p.rightRow(col))) / (p.left.scale * p.right.scale)
}

// ownPrice is the inverse of givenPrice.
func (p *problem) ownPrice(col int, given float64) float64 {
	return given*p.left.scale*p.right.scale - kernel.Dot(p.left.centre, p.rightRow(col))
}

// usable returns a guess, or nil if extreme data have put it outside the range of the scores.
func (s *solver) usable(prices []float64) []float64 {
	lowest := slices.Min(prices)
	for j := range prices {
		prices[j] -= lowest
		if !(prices[j] <= wildPrice*s.scoreRange()) {
			return nil
		}
	}
	return prices
}
