package synth

import (
	"math/rand/v2"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data"
)

func permutation(rng *rand.Rand, cell data.Cell) []int {
	if cell.Value(data.Shuffle) == data.Uniform {
		return uniform(rng, cell.N, cell.H, cell.Count(data.Block))
	}
	return deranged(rng, cell.N, cell.H, cell.Count(data.Block))
}

// uniform chooses h rows and permutes them uniformly, each within its block if block > 0.
func uniform(rng *rand.Rand, n, h, block int) []int {
	if block == 0 {
		block = n
	}
	groups := make([][]int, (n+block-1)/block)
	for _, row := range rng.Perm(n)[:h] {
		groups[row/block] = append(groups[row/block], row)
	}
	perm := assign.Identity(n)
	for _, rows := range groups {
		for from, to := range rng.Perm(len(rows)) {
			perm[rows[from]] = rows[to]
		}
	}
	return perm
}

// deranged moves exactly h rows, each within its block if block > 0.
func deranged(rng *rand.Rand, n, h, block int) []int {
	perm := assign.Identity(n)
	if block == 0 {
		derange(rng, perm, rng.Perm(n)[:h])
		return perm
	}
	for {
		if groups, ok := chooseWithinBlocks(rng, n, h, block); ok {
			for _, rows := range groups {
				derange(rng, perm, rows)
			}
			return perm
		}
	}
}

// derange applies a uniform derangement to rows, by rejection.
func derange(rng *rand.Rand, perm, rows []int) {
	for fixed := len(rows) > 0; fixed; {
		fixed = false
		for from, to := range rng.Perm(len(rows)) {
			perm[rows[from]] = rows[to]
			fixed = fixed || from == to
		}
	}
}

// chooseWithinBlocks takes rows in random order. The first of a block brings a
// partner, since it cannot move alone. It fails if one last row finds no company.
func chooseWithinBlocks(rng *rand.Rand, n, h, block int) (groups [][]int, ok bool) {
	groups = make([][]int, (n+block-1)/block)
	chosen := make([]bool, n)
	take := func(row int) {
		groups[row/block] = append(groups[row/block], row)
		chosen[row] = true
		h--
	}
	for _, row := range rng.Perm(n) {
		first := row / block * block
		size := min(block, n-first)
		switch {
		case h == 0 || chosen[row]:
		case len(groups[row/block]) > 0:
			take(row)
		case h >= 2 && size >= 2:
			take(row)
			take(first + (row-first+1+rng.IntN(size-1))%size)
		}
	}
	return groups, h == 0
}
