package data

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
)

// Problem is all that an estimator may be given. Each gets X, Y, the seed, and only those of the
// other fields that it asks for.
type Problem struct {
	X, Y *mat.Dense
	// EstimatorSeed is below 2³¹, so that every language can take it as a seed.
	EstimatorSeed uint64

	Side
	// HidesBlocks keeps the blocks from estimators. Metrics still get them.
	HidesBlocks bool

	// These are the truth, which a user's own mislinked file lacks.
	B           *mat.Dense
	Permutation []int
	// Sigma is NaN if a generator gives none.
	Sigma float64
	// H counts the rows that moved, before any were dropped from Y.
	H int
}

// Dataset is one draw of Y = ΠXB + W, with what is needed to score an answer.
type Dataset struct {
	Problem
	// SignalNorm is ‖XB‖.
	SignalNorm float64
	// File is nil for synthetic data.
	File *File
}

// HasForeign reports whether some rows of Y are known to have no partner.
func (p *Problem) HasForeign() bool { return slices.Contains(p.Permutation, framework.NoPartner) }

func addMean(x *mat.Dense, c Cell, _ *rand.Rand) { floats.AddConst(c.Number(Mean), x.RawMatrix().Data) }

// CountMoved counts the rows that a permutation takes from their places.
func CountMoved(perm []int) (moved int) {
	for i, j := range perm {
		if i != j {
			moved++
		}
	}
	return moved
}
