package assign

import (
	"math"
	"slices"
)

// These constants affect only the speed. They were set by trial.
const (
	// firstStep and lastStep are the auction's first and smallest steps, in grains.
	firstStep = 0.08
	lastStep  = 0.003
	// The step is multiplied by growth until a phase settles, and then divided by shrinkage.
	growth    = 30
	shrinkage = 5
	// trialBids is a phase's budget for each row while the step grows. A step that
	// spends it is too small. phaseBids is the budget afterwards.
	trialBids = 10
	phaseBids = 40
	// stragglers is the share of rows that a phase leaves, since the last few take the longest.
	stragglers = 0.003
	// From manyDimensions on, more rows come little nearer, so spacingRows for each
	// dimension are enough to measure the grain.
	manyDimensions = 12
	spacingRows    = 256
	// leastGrain, relative to a typical score, keeps a step from being lost in rounding.
	leastGrain = 0x1p-40
)

// auction moves the prices towards the optimal ones, by Bertsekas's method with a
// shrinking step. Exactness owes nothing to it: all that matters is that prices only
// rise, and that it leaves assigned only rows that are exactly content.
func (s *solver) auction() error {
	grain := s.grain()
	step := firstStep * grain
	growing := true
	for step >= lastStep*grain {
		if err := s.releaseUnhappy(step); err != nil {
			return err
		}
		budget := phaseBids
		if growing {
			budget = trialBids
		}
		settled, err := s.bidUntil(step, int(stragglers*float64(s.n)), budget*s.n)
		if err != nil {
			return err
		}
		// A phase that does not settle has rows with far to go, which need longer steps.
		growing = growing && !settled && step < 1
		if growing {
			step *= growth
		} else {
			step /= shrinkage
		}
	}
	err := s.releaseUnhappy(0)
	s.takeFirstChoices(s.free, s.free[:0])
	return err
}

// releaseUnhappy frees the rows that have a column better by more than the
// tolerance, and lowers the others' bids to the price.
func (s *solver) releaseUnhappy(tolerance float64) error {
	doubtful := s.spare[:0]
	for row := range int32(s.n) {
		switch {
		case s.column[row] == unassigned:
		case s.listsBetter(row, tolerance):
			s.leave(row)
			s.free = append(s.free, row)
		case s.profit(row) < s.lists[row].bound-tolerance:
			doubtful = append(doubtful, row)
		}
	}
	s.spare = doubtful
	if err := s.scan(doubtful, fullRank, tolerance/2); err != nil {
		return err
	}
	for _, row := range doubtful {
		if s.listsBetter(row, tolerance) {
			s.leave(row)
			s.free = append(s.free, row)
		}
	}
	for row, col := range s.column {
		if col != unassigned {
			s.seats.seats[s.seatOf[row]].bid = s.prices[col]
		}
	}
	return nil
}

// bidUntil lets free rows bid until few are left, or the budget of bids is spent.
// Rows whose lists have run dry wait, so that they can be scanned a tile at a time.
func (s *solver) bidUntil(step float64, few, budget int) (settled bool, err error) {
	for len(s.free) > few && budget > 0 {
		waiting := s.spare[:0]
		for _, row := range s.free {
			// Each row that is outbid bids next, until one takes a vacancy.
			for row != unassigned {
				outbid, ok := s.bid(row, step)
				if !ok {
					waiting = append(waiting, row)
					break
				}
				if budget < 0 && outbid != unassigned {
					waiting = append(waiting, outbid)
					break
				}
				row = outbid
				budget--
			}
		}
		s.free, s.spare = waiting, s.free
		if err := s.scan(s.free, fullRank, step/2); err != nil {
			return false, err
		}
		budget -= len(s.free)
	}
	return len(s.free) <= few, nil
}

// bid takes the row's best column, and raises its price until the second best is as
// good: by at least the step, if that evicts a row. It declines if a column off the
// list might be better by more than the step.
func (s *solver) bid(row int32, step float64) (outbid int32, ok bool) {
	list := &s.lists[row]
	floor := list.bound - step
	if math.IsInf(floor, -1) { // Every column is listed.
		floor = s.bestListed(row) - s.longestRise()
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
	rise = min(max(rise, 0), s.longestRise())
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

// longestRise keeps a bid without a rival within the scale of the scores.
func (s *solver) longestRise() float64 { return 4 * float64(s.k) }

// grain is the typical difference in score that decides between neighbours: the
// product of the two sides' distances to the nearest distinct row.
func (s *solver) grain() float64 {
	grain := spacing(s.left.rows, s.filter.down) * spacing(s.right.rows, s.filter.up)
	if !finite(grain) { // One side has no two distinct rows.
		grain = 1
	}
	return max(grain, leastGrain*s.filter.slack[0]/s.filter.gamma)
}

// spacing is the median, over three rows, of the distance to the nearest distinct row.
// Each coordinate is multiplied by its weight.
func spacing(rows, weights []float64) float64 {
	k := len(weights)
	if k >= manyDimensions {
		rows = rows[:min(len(rows), spacingRows*k)]
	}
	var nearest [3]float64
	for t := range nearest {
		from := rows[scattered(t, len(rows)/k)*k:][:k]
		least := math.Inf(1)
		for row := range slices.Chunk(rows, k) {
			var square float64
			for c, v := range row {
				gap := (v - from[c]) * weights[c]
				square += gap * gap
			}
			if square > 0 && square < least {
				least = square
			}
		}
		nearest[t] = least
	}
	slices.Sort(nearest[:])
	return math.Sqrt(nearest[1])
}
