// Package dependence looks for rows that are not independent, so that intervals can allow for it.
//
// A fit's residuals go in, and [Find] returns groups of rows that may be taken as independent of each other.
package dependence

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// leastEvidence is how many standard errors a sign of dependence needs.
	leastEvidence = 4
	// leastEffect is the factor on a variance that would bring a 95% interval's coverage under 90%.
	leastEffect = 1.5
)

// Finding is the strongest sign of dependence. The zero value is none.
type Finding struct {
	// Groups has a number for each row, from 0.
	Groups []int
	// Cause describes the sign.
	Cause string
	// effect is the factor by which it raises the variance of the mean residual.
	effect float64
}

// Find looks for residuals that are correlated within blocks, which may be nil, or between neighbours.
// Each row counts as far as its weight says.
func Find(y, residuals *mat.Dense, weights []float64, blocks []int) Finding {
	strongest := Finding{effect: leastEffect}
	for c := range y.RawMatrix().Cols {
		own := mat.Col(nil, c, residuals)
		floats.AddConst(-floats.Dot(own, weights)/floats.Sum(weights), own)
		floats.Mul(own, weights)
		const rounding = 1e-6 // Residuals this much shorter than the response say nothing.
		length := floats.Norm(own, 2)
		if !(length > rounding*mat.Norm(y.ColView(c), 2)) {
			continue
		}
		floats.Scale(1/length, own)
		for _, found := range []Finding{withinBlocks(own, blocks), betweenNeighbours(own, weights)} {
			if found.effect > strongest.effect {
				strongest = found
			}
		}
	}
	return strongest
}

// withinBlocks takes residuals of unit length.
func withinBlocks(residuals []float64, blocks []int) Finding {
	if blocks == nil {
		return Finding{}
	}
	sums := make([]float64, slices.Max(blocks)+1)
	squares := make([]float64, len(sums))
	var fourthPowers float64
	for i, block := range blocks {
		square := residuals[i] * residuals[i]
		sums[block] += residuals[i]
		squares[block] += square
		fourthPowers += square * square
	}
	// Its excess over 1 sums the products of pairs in a block, which are uncorrelated if rows are independent.
	effect := floats.Dot(sums, sums)
	if effect-1 <= leastEvidence*math.Sqrt(2*(floats.Dot(squares, squares)-fourthPowers)) {
		return Finding{}
	}
	cause := fmt.Sprintf("rows in the same block have correlated residuals (design effect %.1f)", effect)
	return Finding{blocks, cause, effect}
}

// betweenNeighbours takes weighted residuals of unit length. Its groups are runs of rows (batch means).
func betweenNeighbours(residuals, weights []float64) Finding {
	n := len(residuals)
	if n < 2 {
		return Finding{}
	}
	products := floats.Dot(residuals[1:], residuals[:n-1])
	if products*math.Sqrt(float64(n)) <= leastEvidence {
		return Finding{}
	}
	// Rows without weight break up the pairs.
	correlation := min(products*floats.Dot(weights, weights)/floats.Dot(weights[1:], weights[:n-1]), 1-1/float64(n))
	effect := (1 + correlation) / (1 - correlation)
	// Runs of length L miss about effect/2L of the variance. These miss a tenth, unless that leaves too few.
	const lengthPerEffect, fewest, most = 5, 8, 40
	runs := min(max(int(float64(n)/(lengthPerEffect*effect)), fewest), most)
	groups := make([]int, n)
	for i := range groups {
		groups[i] = i * runs / n
	}
	cause := fmt.Sprintf("neighbouring rows have correlated residuals (lag-1 correlation %.2f)", correlation)
	return Finding{groups, cause, effect}
}
