package data

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/wire"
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

	// ColumnPermutations takes the place of Permutation where each column of Y has its own.
	ColumnPermutations [][]int
	// Tasks are those that a generator names. They hold for all its draws, whether or not this one shows them.
	Tasks []string
	// Extras are a generator's further parts of the truth, which only metrics get.
	Extras map[string]*wire.Array
}

// Dataset is one draw of Y = ΠXB + W, with what is needed to score an answer.
type Dataset struct {
	Problem
	// SignalNorm is ‖XB‖.
	SignalNorm float64
	// File is nil for synthetic data.
	File *File
}

// HasForeign reports whether some rows of Y may have no partner.
func (p *Problem) HasForeign() bool {
	return p.Poses(framework.Foreign) || slices.Contains(p.Permutation, framework.NoPartner)
}

// Poses reports whether the problem's generator names the task.
func (p *Problem) Poses(task string) bool { return slices.Contains(p.Tasks, task) }

// Links is nil if the true ones are unknown.
func (p *Problem) Links() Links { return NewLinks(p.Permutation, p.ColumnPermutations) }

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
