package assign

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Partition divides the rows into parts, and lets a row be matched only within its own.
// A nil Partition has one part of all the rows, so its methods are the package's functions.
//
// It describes the rows of the right-hand side. If the left has fewer, those are the first ones.
type Partition struct {
	parts [][]int
	n     int
}

// NewPartition makes a part of the rows that share a block, and one of each fixed row. Blocks are
// any numbers, in any order. Either list may be nil, and if both are, so is the result.
// It panics if their lengths differ.
func NewPartition(blocks []int, fixed []bool) *Partition {
	n := max(len(blocks), len(fixed))
	if n == 0 {
		return nil
	}
	if blocks != nil && fixed != nil && len(blocks) != len(fixed) {
		panic(fmt.Sprintf("assign: blocks for %d rows, but fixed for %d", len(blocks), len(fixed)))
	}
	partOf, sizes := numberParts(n, blocks, fixed)
	p := &Partition{parts: make([][]int, len(sizes)), n: n}
	room := make([]int, n)
	for part, size := range sizes {
		p.parts[part] = room[:0:size]
		room = room[size:]
	}
	for row, part := range partOf {
		p.parts[part] = append(p.parts[part], row)
	}
	return p
}

func numberParts(n int, blocks []int, fixed []bool) (partOf []int32, sizes []int) {
	partOf = make([]int32, n)
	partOfBlock := map[int]int{}
	lastBlock, lastPart := 0, unassigned
	for row := range partOf {
		block := 0
		if blocks != nil {
			block = blocks[row]
		}
		alone := fixed != nil && fixed[row]
		// Most rows follow one of their own part, which spares a look into the map.
		part, seen := lastPart, true
		if block != lastBlock || lastPart == unassigned {
			part, seen = partOfBlock[block]
		}
		if alone || !seen {
			part = len(sizes)
			sizes = append(sizes, 0)
		}
		if !alone && !seen {
			partOfBlock[block] = part
		}
		if !alone {
			lastBlock, lastPart = block, part
		}
		partOf[row] = int32(part)
		sizes[part]++
	}
	return partOf, sizes
}

// Parts lists each part's rows in rising order, and the parts by their first rows. A nil Partition
// needs n, the number of rows. The lists must not be changed.
func (p *Partition) Parts(n int) [][]int {
	if p == nil {
		return [][]int{Identity(n)}
	}
	return p.parts
}

// Solve is [Solve] among the permutations that keep to the parts, which it solves in parallel.
// Sparse entries between parts count for nothing, as do the values of a row that is alone.
func (p *Partition) Solve(ctx context.Context, scores Scores) ([]int, error) {
	return p.run(ctx, scores, solveFrom, nil)
}

// Match is [Match] among the permutations that keep to the parts.
func (p *Partition) Match(ctx context.Context, y, f *mat.Dense) ([]int, error) {
	return p.run(ctx, Scores{Left: y, Right: f}, matchFrom, nil)
}

// MatchFitted is [MatchFitted] among the permutations that keep to the parts.
func (p *Partition) MatchFitted(ctx context.Context, y, x, b *mat.Dense) ([]int, error) {
	return p.matchFitted(ctx, y, x, b, nil)
}
