package assign

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// unassigned stands in for a row, a column or a place where there is none.
const unassigned = -1

// These constants affect only the speed. They were set by trial.
const (
	// An auction pays if more than one row in crowding collides with another.
	crowding = 10
	// The first scan looks at the collisions after each batch, which has a tile for every
	// rowsPerTile rows and at least leastTiles.
	rowsPerTile = 32
	leastTiles  = 32
)

// solver finds an assignment together with its proof: column prices under which
// every row has a most profitable column. It never holds more than a tile of rows of
// the score matrix.
type solver struct {
	problem
	index
	ctx    context.Context
	lists  []shortlist
	search search
	forest forest
	pairs  pairFinder

	seats
	prices []float64
	// longestRise is the most that a bid adds to a price.
	longestRise float64
	// hadAuction says that the problem was hard, so that its prices are worth remembering.
	hadAuction bool
	free       []int32 // the rows without a column
	spare      []int32 // scratch for lists of rows
}

// solvers keeps scratch memory, which costs more to clear than an easy problem to solve.
var solvers = sync.Pool{New: func() any { return new(solver) }}

func (s *solver) release() {
	s.ctx = nil
	s.hadAuction = false
	s.left.given, s.right.given = nil, nil
	solvers.Put(s)
}

// solve gives each row its first choice, which ends an easy problem. If many rows
// collide, an auction brings the prices close. Shortest paths then finish exactly.
func (s *solver) solve(ctx context.Context) error {
	s.prepare(ctx)
	return s.solvePrepared()
}

// solvePrepared is solve once the choice between tree and filter is made.
func (s *solver) solvePrepared() error {
	if err := s.beginMerged(); err != nil {
		return err
	}
	if !s.crowded(s.n) {
		return s.augment()
	}
	if err := s.spreadOut(); err != nil {
		return err
	}
	return s.finish()
}

// finish goes on from an auction's prices to exact ones.
func (s *solver) finish() error {
	if err := s.releaseUnhappy(0, 0); err != nil {
		return err
	}
	s.takeFirstChoices(s.free, s.free[:0])
	for sweeps := 0; s.hasTree() && sweeps < mostSweeps && len(s.free) > 0; sweeps++ {
		if err := s.sweep(); err != nil {
			return err
		}
		if err := s.releaseUnhappy(0, sweepRounding); err != nil {
			return err
		}
	}
	return s.augment()
}

// beginMerged begins, and begins again if many rows collide and there are copies to merge. A tree has
// them merged already.
func (s *solver) beginMerged() error {
	if err := s.begin(); err != nil {
		return err
	}
	if s.crowded(s.n) && !s.hasTree() && s.mergeCopies() {
		return s.begin()
	}
	return nil
}

// crowded reports whether, to judge by so many rows, too many will collide.
// Collisions grow with the square of the rows scanned.
func (s *solver) crowded(scanned int) bool { return crowding*len(s.free) > scanned*scanned/s.n }

// begin sets the starting prices, scans every row and gives it its first choice if that is vacant.
// It leaves the rest free once it is clear that a coarser problem should supply other prices.
func (s *solver) begin() error {
	rows := s.freeEveryRow()
	s.loadIndex(s.start)
	s.free = s.free[:0]
	scanned := 0
	for batch := range slices.Chunk(rows, kernel.TileRows*max(leastTiles, s.n/rowsPerTile)) {
		rank := easyRank // Only the best is listed, until rows turn out to collide.
		if s.crowded(scanned) {
			rank = fullRank
		}
		if err := s.scan(batch, rank, 0); err != nil {
			return err
		}
		s.takeFirstChoices(batch, s.free)
		scanned += len(batch)
		// In a tree's order a row's rivals come with it, so collisions grow with the rows scanned.
		if s.needsCoarser(scanned) {
			break
		}
	}
	for _, row := range rows[scanned:] {
		s.lists[row].forget()
		s.free = append(s.free, row)
	}
	return nil
}

// beginAt is begin from the given prices, for a problem that is known to be hard.
func (s *solver) beginAt(prices []float64) error {
	rows := s.freeEveryRow()
	s.loadIndex(prices)
	if err := s.scan(rows, fullRank, 0); err != nil {
		return err
	}
	s.takeFirstChoices(rows, s.free[:0])
	return nil
}

// freeEveryRow empties the seats, and returns a list of the rows.
func (s *solver) freeEveryRow() []int32 {
	s.reset(s.n, s.cols, s.merged.sizes)
	s.longestRise = s.scoreRange()
	s.lists = resize(s.lists, s.n)
	s.spare = resize(s.spare, s.n)
	for i := range s.spare {
		s.spare[i] = int32(i)
	}
	return s.spare
}

// takeFirstChoices gives each row a most profitable column, if one is free. The others
// join those that are still free.
func (s *solver) takeFirstChoices(rows, still []int32) {
	for _, row := range rows {
		list := &s.lists[row]
		best, slot := list.bound, -1
		for t, j := range list.cols[:list.count] {
			profit := list.scores[t] - s.prices[j]
			if profit > best || profit == best && s.vacant[j] > 0 {
				best, slot = profit, t
			}
		}
		if slot >= 0 && s.vacant[list.cols[slot]] > 0 {
			col := list.cols[slot]
			at := s.takeVacancy(col)
			s.place(row, col, at, list.scores[slot])
		} else {
			still = append(still, row)
		}
	}
	s.free = still
}

// profit is an assigned row's, in the column that it holds.
func (s *solver) profit(row int32) float64 { return s.held[row] - s.prices[s.column[row]] }

// bestListed is the best profit on a row's shortlist.
func (s *solver) bestListed(row int32) float64 {
	list := &s.lists[row]
	best := orderedBits(math.Inf(-1))
	for t, j := range list.cols[:list.count] {
		best = max(best, orderedBits(list.scores[t]-s.prices[j]))
	}
	return fromOrderedBits(best)
}
