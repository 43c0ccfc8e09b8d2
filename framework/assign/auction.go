package assign

import (
	"math"
)

// These constants affect only the speed. They were set by trial.
const (
	// firstStep and lastStep are the auction's usual first step and its smallest, in score gaps.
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
)

// auction moves the prices towards the optimal ones, by Bertsekas's method with a shrinking step.
// First and last are steps in score gaps. Exactness owes nothing to it: all that matters is that
// the shortlists' bounds stay true.
func (s *solver) auction(first, last float64) error {
	s.hadAuction = true
	scoreGap := s.scoreGap()
	step := first * scoreGap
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
	for step /= shrinkage; step >= last*scoreGap; step /= shrinkage {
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
	enough := few
	if s.hasTree() && bids == trialBids { // Rows in a heavy tail need these large steps, and would be left to the end.
		enough = 0
	}
	budget := bids * s.n
	for round := 0; len(s.free) > enough && budget > 0; round++ {
		budget -= s.bidInTurn(step, budget, round > 0)
		err := s.ctx.Err()
		if err == nil && !s.scansTree() {
			err = s.scan(s.free, fullRank, step/2)
			budget -= len(s.free)
		}
		if err != nil {
			return false, err
		}
	}
	return len(s.free) <= few || s.hasTree() && len(s.free) <= leeway*few, nil
}

// releaseUnhappy frees the rows that have a column better by more than the tolerance, and lowers
// the others' bids to the price. Rounding adds that share of a row's score and price to the tolerance.
func (s *solver) releaseUnhappy(tolerance, rounding float64) error {
	releaseIfUnhappy := func(row int32) bool {
		size := math.Abs(s.held[row]) + math.Abs(s.prices[s.column[row]])
		unhappy := s.bestListed(row) > s.profit(row)+(tolerance+rounding*size)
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
