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
		kept += int(oneIf(found.profit >= r.floor))
	}
	r.found = r.found[:kept]
}

// orderedBits maps floats to integers in the same order, which compare with no branch.
func orderedBits(v float64) int64 { return flipNegative(int64(math.Float64bits(v))) }

func fromOrderedBits(key int64) float64 { return math.Float64frombits(uint64(flipNegative(key))) }

func flipNegative(bits int64) int64 { return bits ^ bits>>63&math.MaxInt64 }

func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}
