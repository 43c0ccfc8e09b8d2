package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/internal/data"
)

// largestError caps an error so that its square, summed over trials, stays finite.
const largestError = 1e100

func recovery(f Fit) float64 { return 1 - math.Ceil(wrongRows(f)) }

func wrongRows(f Fit) float64 {
	wrong, _ := f.wrongLinks()
	return wrong / float64(len(f.Truth.Links()[0]))
}

func permDistance(f Fit) float64 {
	_, squares := f.wrongLinks()
	return math.Sqrt(squares)
}

// wrongLinks counts them, and sums the squares of their distances in rows. Where the columns of Y have
// permutations of their own, both are means over the columns. Both are NaN without a permutation.
func (f Fit) wrongLinks() (count, squares float64) {
	links, truth := data.NewLinks(f.Permutation, f.ColumnPermutations), f.Truth.Links()
	if links == nil {
		return math.NaN(), math.NaN()
	}
	columns := max(len(links), len(truth))
	for k := range columns {
		for i, linked := range links.Column(k) {
			right := truth.Column(k)[i]
			if f.isRight(linked, right) {
				continue
			}
			gap := float64(linked - right)
			if min(linked, right) == framework.NoPartner { // No row is nearer to none than another.
				gap = float64(f.Truth.X.RawMatrix().Rows)
			}
			count++
			squares += gap * gap
		}
	}
	return count / float64(columns), squares / float64(columns)
}

// isRight judges the link of one row of Y. In a user's file a link to an identical row is right.
func (f Fit) isRight(linked, right int) bool {
	return linked == right || f.Truth.File != nil && linked != framework.NoPartner && f.Truth.File.Right(right, linked)
}

func bError(f Fit) float64 {
	if f.Coefficients == nil {
		return math.NaN()
	}
	gap, b := f.gap(), f.Truth.B
	if file := f.Truth.File; file != nil {
		gap = file.InUnits(gap)
		b = file.InUnits(b)
	}
	return relativeNorm(gap, mat.Norm(b, 2))
}

func fitError(f Fit) float64 {
	if f.Coefficients == nil {
		return math.NaN()
	}
	gap := lsq.Mul(f.Truth.X, f.gap())
	if file := f.Truth.File; file != nil {
		gap = file.FitInUnits(gap)
	}
	return relativeNorm(gap, f.Truth.SignalNorm)
}

func (f Fit) gap() *mat.Dense {
	var gap mat.Dense
	gap.Sub(f.Coefficients, f.Truth.B)
	return &gap
}

func relativeNorm(m *mat.Dense, scale float64) float64 {
	norm := floats.Norm(m.RawMatrix().Data, 2)
	if norm == 0 {
		return 0
	}
	if ratio := norm / scale; ratio < largestError {
		return ratio
	}
	return largestError
}
