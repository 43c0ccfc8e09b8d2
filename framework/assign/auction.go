package assign

import (
	"math"
)

// These constants affect only the speed. They were set by trial.
const (
	// firstStep and lastStep are the auction's usual first step and its smallest, in grains.
	firstStep = 0.05
	lastStep  = 0.001
	// The step grows until a phase settles, and is then divided by shrinkage. It grows gently
	// unless a phase leaves more than the share manyLeft of the rows free.
	growth       = 30
	gentleGrowth = 6
	manyLeft     = 0.03
	shrinkage    = 5
	// trialBids is a phase's budget for each row while the step grows. A step that
	// spends it is too small. phaseBids is the budget afterwards.
	trialBids = 10
	phaseBids = 40
	// A phase leaves the last few rows, which take the longest: the share stragglers of them,
	// or stragglersPerRoot·√n if that is fewer.
	stragglers        = 0.003
	stragglersPerRoot = 0.1
	// With a tree, a phase has also settled if it leaves no more than leeway times that many.
	leeway = 3
	// With a tree no row waits for a scan, so after longestChain bids the others get their turn.
	longestChain = 130
)

// auction moves the prices towards the optimal ones, by Bertsekas's method with a shrinking step.
// First and last are steps in grains. Exactness owes nothing to it: all that matters is that
// the shortlists' bounds stay true.
func (s *solver) auction(first, last float64) error {
	s.hadAuction = true
	grain := s.grain()
	step := first * grain
	for {
		settled, err := s.tryStep(step)
		if err != nil {
			return err
		}
		if settled || step >= 1 {
			break
		}
		// Some rows have far to go, and the more of them there are, the farther.
		if float64(len(s.free)) > manyLeft*float64(s.n) {
			step *= growth
		} else {
			step *= gentleGrowth
		}
	}
	for step /= shrinkage; step >= last*grain; step /= shrinkage {
		if _, err := s.phase(step, phaseBids); err != nil {
			return err
		}
	}
	return nil
}

// tryStep runs a short phase from each side, since starting prices err in both directions.
// In a problem too small for a tree, one is enough if it settles.
func (s *solver) tryStep(step float64) (settled bool, err error) {
	settled, err = s.phase(step, trialBids)
	if err != nil || !s.canFlip() || settled && !s.hasTree() {
		return settled, err
	}
	if err := s.flip(); err != nil {
		return false, err
	}
	return s.phase(step, trialBids)
}

// phase makes nearly every row content to within the step, unless that takes more than so many bids a row.
func (s *solver) phase(step float64, bids int) (settled bool, err error) {
	if err := s.releaseUnhappy(step, 0); err != nil {
		return false, err
	}
	few := int(min(stragglers*float64(s.n), stragglersPerRoot*math.Sqrt(float64(s.n))))
	budget := bids * s.n
	for round := 0; len(s.free) > few && budget > 0; round++ {
		waiting := s.spare[:0]
		for _, row := range s.free {
			row, budget = s.bidInTurn(row, round > 0, step, budget)
			if row != unassigned {
				waiting = append(waiting, row)
			}
		}
		s.free, s.spare = waiting, s.free
		if err := s.ctx.Err(); err != nil {
			return false, err
		}
		if !s.hasTree() {
			if err := s.scan(s.free, fullRank, step/2); err != nil {
				return false, err
			}
			budget -= len(s.free)
		}
	}
	return len(s.free) <= few || s.hasTree() && len(s.free) <= leeway*few, nil
}

// bidInTurn lets a row bid, and then each row that is outbid, until one takes a vacancy. It returns any
// row that must wait, and what is left of the budget.
//
// A row whose list has run dry waits for the filter, which is fastest on a tile of rows. It is scanned
// at once if it has just waited, since rows that are alike spoil each other's lists.
func (s *solver) bidInTurn(row int32, waited bool, step float64, budget int) (waiting int32, left int) {
	least := 0
	if s.hasTree() {
		least = max(0, budget-longestChain)
	}
	for ; row != unassigned && budget >= least; budget-- {
		outbid, ok := s.bid(row, step)
		switch {
		case ok:
			row, waited = outbid, false
		case waited || s.hasTree():
			s.refreshBowls()
			s.scanners[0].scanTile([]int32{row}, fullRank, step/2)
			waited = false
		default:
			return row, budget
		}
	}
	return row, budget
}

// releaseUnhappy frees the rows that have a column better by more than the tolerance, and lowers
// the others' bids to the price. Rounding adds that share of a row's score and price to the tolerance.
func (s *solver) releaseUnhappy(tolerance, rounding float64) error {
	releaseIfUnhappy := func(row int32) bool {
		size := math.Abs(s.held[row]) + math.Abs(s.prices[s.column[row]])
		unhappy := s.listsBetter(row, tolerance+rounding*size)
		if unhappy {
			s.leave(row)
			s.free = append(s.free, row)
		}
		return unhappy
	}
	doubtful := s.spare[:0]
	for row := range int32(s.n) {
		if s.column[row] != unassigned && !releaseIfUnhappy(row) && s.profit(row) < s.lists[row].bound-tolerance {
			doubtful = append(doubtful, row)
		}
	}
	s.spare = doubtful
	if err := s.scan(doubtful, fullRank, tolerance/2); err != nil {
		return err
	}
	for _, row := range doubtful {
		releaseIfUnhappy(row)
	}
	for row, col := range s.column {
		if col != unassigned {
			s.seats.seats[s.seatOf[row]].bid = s.prices[col]
		}
	}
	return nil
}

// bid takes the row's best column, and raises its price until the second best is as
// good: by at least the step, if that evicts a row. It declines if a column off the
// list might be better by more than the step.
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
