package assign

import "math"

// With a tree no row waits for a scan, so after longestChain bids the others get their turn. It was set by trial.
const longestChain = 32

// bidInTurn lets each free row bid, and then each row that is outbid, until one takes a vacancy or must
// wait. It stops at about the budget, and returns the number of bids.
//
// A row whose list has run dry waits for the filter, which is fastest on a tile of rows. It is scanned
// at once if it has just waited, since rows that are alike spoil each other's lists. No row waits for a tree.
func (s *solver) bidInTurn(step float64, budget int, waited bool) (bids int) {
	waiting := s.spare[:0]
	for _, row := range s.free {
		last := budget
		if s.scansTree() {
			last = min(budget, bids+longestChain)
		}
		for mayScan := waited; row != unassigned && bids <= last; bids++ {
			if outbid, ok := s.bid(row, step); ok {
				row = outbid
			} else if mayScan || s.scansTree() {
				s.reviewTree()
				s.scanners[0].scanTile([]int32{row}, fullRank, step/2)
			} else {
				break
			}
			mayScan = false
		}
		if row != unassigned {
			waiting = append(waiting, row)
		}
	}
	s.free, s.spare = waiting, s.free
	return bids
}

// bid takes the row's best column, and raises its price until the second best is as
// good: by at least the step, if that evicts a row. It declines if a column off the
// list might be better by more than the step. It returns the row that is then free, if any.
func (s *solver) bid(row int32, step float64) (outbid int32, ok bool) {
	list := &s.lists[row]
	floor := list.bound - step
	if math.IsInf(floor, -1) { // Every column is listed.
		floor = s.bestListed(row) - s.longestRise
	}
	best, second := list.topTwo(s.prices, floor)
	if best <= slotBits { // No profit is above the floor.
		return row, false
	}
	slot := best & slotBits
	col := list.cols[slot]
	rise := math.Float64frombits(uint64(best)) - max(math.Float64frombits(uint64(second)), step)
	if s.vacant[col] == 0 {
		rise = max(rise, step)
	}
	rise = min(max(rise, 0), s.longestRise)
	outbid = s.outbid(row, col, list.scores[slot], s.prices[col]+rise)
	if s.vacant[col] == 0 {
		lowest := s.seats.seats[s.first[col]]
		s.setPrice(col, lowest.bid)
	}
	return outbid, true
}

// slotBits masks the low bits of a profit, which topTwo gives over to its place on the list.
const slotBits = 31

// topTwo returns the two largest profits above the floor, as the bits of their excess.
// Positive floats sort as integers do, with no branch, and the low bits carry the slot.
// Inlined, the comparisons would become branches again.
//
//go:noinline
func (list *shortlist) topTwo(prices []float64, floor float64) (best, second int64) {
	for t, j := range list.cols[:list.count] {
		key := int64(math.Float64bits(list.scores[t]-floor-prices[j]))&^slotBits | int64(t)
		second = max(second, min(best, key))
		best = max(best, key)
	}
	return best, second
}
