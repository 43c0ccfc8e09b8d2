package assign

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial.
const (
	// Prices from a coarser problem pay from ampleFineness on, and from leastFineness if most rows collide.
	leastFineness = 40.0
	ampleFineness = 150.0
	// In a tree, the first step is stepPerFineness times the fineness, up to mostFirstStep score gaps,
	// if more than one row in jammed collides.
	stepPerFineness = 0.022
	mostFirstStep   = 30.0
	jammed          = 4
)

// wildPrice, in ranges of the scores, is a spread of prices at which they would begin to drown the scores.
const wildPrice = 4

// spreadOut runs an auction from the best prices that it can guess.
func (s *solver) spreadOut() error {
	prices, err := s.clusterPrices()
	first := float64(clusterStep)
	if prices == nil && err == nil && s.needsCoarser() {
		prices, err = s.coarsePrices()
		first = coarseStep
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

// coldStep is the first step from the usual starting prices, in score gaps.
func (s *solver) coldStep() float64 {
	if !s.hasTree() || jammed*len(s.free) <= s.n {
		return firstStep
	}
	return min(max(firstStep, stepPerFineness*s.fineness()), mostFirstStep)
}

// fineness is how many score gaps the prices must move to make up for chance, which puts about √n more
// rows than columns on one side of the data.
func (s *solver) fineness() float64 {
	return s.typicalScore() / (s.scoreGap() * math.Sqrt(float64(s.n)))
}

// needsCoarser reports whether, given the collisions so far, the prices should start from a coarser problem.
func (s *solver) needsCoarser() bool {
	if !s.hasTree() || s.n <= leastCoarsened {
		return false
	}
	if 2*len(s.free) > s.n {
		return s.fineness() > leastFineness
	}
	return s.fineness() > ampleFineness
}

// sides returns the rows, and the columns with any copies written out. Those belong to colOf.
func (p *problem) sides() (left, right *mat.Dense, colOf []int32) {
	left = mat.NewDense(p.n, p.k, p.left.rows)
	colOf = p.columnsOfGiven()
	return left, pickedRows(mat.NewDense(p.cols, p.k, p.right.rows), colOf), colOf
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
