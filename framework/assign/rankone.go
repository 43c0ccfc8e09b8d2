package assign

import "github.com/unshuffle/unshuffle/framework/internal/kernel"

// matchByRank maximises Σᵢ left[i]·right[perm[i]]: by the rearrangement
// inequality, equal ranks go together. If right is the longer, negative values of left
// take its lowest and the others its highest, which leaves out the middle.
func matchByRank(left, right []float64) []int {
	perm := make([]int, len(left))
	columns := kernel.Sorted(right)
	for rank, row := range kernel.Sorted(left) {
		if row.Value >= 0 {
			rank += len(right) - len(left)
		}
		perm[row.Index] = columns[rank].Index
	}
	return perm
}
