package assign

import "math"

// ranking keeps the most profitable of the candidates that it is offered.
type ranking struct {
	found []candidate
	// best has the keys of the best profits so far, in falling order.
	best []int64
	// floor is a profit that a column must beat to be among the best.
	floor float64
}

type candidate struct {
	col           int32
	score, profit float64
}

// openRanking starts afresh, with room for so many.
func (r *ranking) openRanking(rank int) {
	r.floor = math.Inf(-1)
	r.best = filled(r.best, rank, orderedBits(r.floor))
	r.found = r.found[:0]
}

// admit adds a candidate, and sorts its profit into the best.
func (r *ranking) admit(c candidate) {
	r.found = append(r.found, c)
	sinkKey(r.best, orderedBits(c.profit))
}

// rankFrom sorts into the best the candidates that were added from this place on, and raises the floor.
func (r *ranking) rankFrom(first int) {
	for _, found := range r.found[first:] {
		sinkKey(r.best, orderedBits(found.profit))
	}
	r.raiseFloor()
}

// keepOnly drops all but the best candidates, and returns a bound on the profit of those that it drops.
func (r *ranking) keepOnly(count int) (bound float64) {
	if len(r.found) <= count {
		return math.Inf(-1)
	}
	bound = keepBest(r.found, count)
	r.found = r.found[:count]
	return bound
}

func (r *ranking) raiseFloor() { r.floor = max(r.floor, fromOrderedBits(r.best[len(r.best)-1])) }

// sinkKey keeps the largest keys in falling order. Inlined, its comparisons would become branches.
//
//go:noinline
func sinkKey(best []int64, key int64) {
	for t, held := range best {
		best[t] = max(held, key)
		key = min(held, key)
	}
}

func (r *ranking) dropBelowFloor() {
	kept := 0
	for _, found := range r.found {
		r.found[kept] = found
		if found.profit >= r.floor {
			kept++
		}
	}
	r.found = r.found[:kept]
}

// orderedBits maps floats to integers in the same order, which compare with no branch.
func orderedBits(v float64) int64 { return flipNegative(int64(math.Float64bits(v))) }

func fromOrderedBits(key int64) float64 { return math.Float64frombits(uint64(flipNegative(key))) }

func flipNegative(bits int64) int64 { return bits ^ bits>>63&math.MaxInt64 }

// keepBest moves the most profitable candidates to the front, and returns the best
// profit among the rest. It is Hoare's quickselect.
func keepBest(found []candidate, keep int) float64 {
	for low, high := 0, len(found)-1; low < high; {
		pivot := found[(low+high)/2].profit
		i, j := low, high
		for i <= j {
			for found[i].profit > pivot {
				i++
			}
			for found[j].profit < pivot {
				j--
			}
			if i <= j {
				found[i], found[j] = found[j], found[i]
				i, j = i+1, j-1
			}
		}
		if j < keep {
			low = i
		}
		if keep < i {
			high = j
		}
	}
	return found[keep].profit
}
