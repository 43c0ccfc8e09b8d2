package assign

import (
	"cmp"
	"slices"
)

// matchByRank maximises Σᵢ left[i]·right[perm[i]]: by the rearrangement
// inequality, equal ranks go together. If right is the longer, negative values of left
// take its lowest and the others its highest, which leaves out the middle.
func matchByRank(left, right []float64) []int {
	perm := make([]int, len(left))
	columns := ranked(right)
	for rank, row := range ranked(left) {
		if row.value >= 0 {
			rank += len(right) - len(left)
		}
		perm[row.index] = columns[rank].index
	}
	return perm
}

type indexed struct {
	value float64
	index int
}

func ranked(values []float64) []indexed {
	order := make([]indexed, len(values))
	for i, v := range values {
		order[i] = indexed{v, i}
	}
	slices.SortFunc(order, func(a, b indexed) int {
		if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return a.index - b.index
	})
	return order
}
