package assign

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

const unassigned = -1

// solver finds an assignment together with its proof: column prices under which
// every row has a most profitable column. It never holds more than a tile of rows of
// the score matrix.
type solver struct {
	problem
	ctx      context.Context
	filter   filter
	scanners []scanner
	lists    []shortlist
	search   search

	seats
	prices []float64
	free   []int32 // the rows without a column
	spare  []int32
}

// solvers keeps scratch memory, which costs more to clear than an easy problem to solve.
var solvers = sync.Pool{New: func() any { return new(solver) }}

func (s *solver) release() {
	s.ctx, s.left.given, s.right.given = nil, nil, nil
	solvers.Put(s)
}

// solve gives each row its first choice, which ends an easy problem. If many rows
// collide, an auction brings the prices close. Shortest paths then finish exactly.
func (s *solver) solve(ctx context.Context) error {
	s.ctx = ctx
	err := s.begin()
	crowded := func() bool { return err == nil && s.crowded(s.n) }
	if crowded() && s.mergeCopies() {
		err = s.begin()
	}
	if crowded() {
		err = s.auction()
	}
	if err != nil {
		return err
	}
	return s.augment()
}

// crowded reports whether, to judge by so many rows, over a tenth will collide.
func (s *solver) crowded(scanned int) bool { return 10*len(s.free) > scanned*scanned/s.n }

func (s *solver) begin() error {
	s.prices, s.lists, s.free, s.spare = resize(s.prices, s.cols), resize(s.lists, s.n), s.free[:0], resize(s.spare, s.n)
	for i := range s.spare {
		s.spare[i] = int32(i)
	}
	s.reset(s.n, s.cols, s.merged.sizes)
	s.filter.load(&s.problem, s.prices)
	s.scanners = resize(s.scanners, min(kernel.Threads(), 1+s.n/256))
	for i := range s.scanners {
		s.scanners[i].load(s)
	}
	scanned := 0
	for rows := range slices.Chunk(s.spare, kernel.TileRows*max(32, s.n/32)) {
		rank := easyRank
		if s.crowded(scanned) {
			rank = crowdedRank
		}
		if err := s.scan(rows, rank, 0); err != nil {
			return err
		}
		s.takeFirstChoices(rows, s.free)
		scanned += len(rows)
	}
	return nil
}

// takeFirstChoices gives each row a most profitable column, if one is free. The others
// join those that are still free.
func (s *solver) takeFirstChoices(rows, still []int32) {
	for _, row := range rows {
		list := &s.lists[row]
		best, slot := list.bound, -1
		for t, j := range list.cols[:list.count] {
			if profit := list.scores[t] - s.prices[j]; profit > best || profit == best && s.vacant[j] > 0 {
				best, slot = profit, t
			}
		}
		if slot >= 0 && s.vacant[list.cols[slot]] > 0 {
			s.place(row, list.cols[slot], s.takeVacancy(list.cols[slot]), list.scores[slot])
		} else {
			still = append(still, row)
		}
	}
	s.free = still
}

func (s *solver) profit(row int32) float64 { return s.held[row] - s.prices[s.column[row]] }

func (s *solver) setPrice(col int32, price float64) {
	s.prices[col] = price
	s.filter.setPrice(int(col), price)
}

// bestListed is the best profit on a row's shortlist.
func (s *solver) bestListed(row int32) float64 {
	list, best := &s.lists[row], math.Inf(-1)
	for t, j := range list.cols[:list.count] {
		best = max(best, list.scores[t]-s.prices[j])
	}
	return best
}

// listsBetter reports whether a listed column beats the row's own by more than the tolerance.
func (s *solver) listsBetter(row int32, tolerance float64) bool {
	list, enough := &s.lists[row], s.profit(row)+tolerance
	for t, j := range list.cols[:list.count] {
		if list.scores[t]-s.prices[j] > enough {
			return true
		}
	}
	return false
}
