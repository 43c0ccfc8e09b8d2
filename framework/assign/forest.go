package assign

import (
	"math"
	"slices"
)

// These constants affect only the speed. They were set by trial.
const (
	mostSweeps = 3
	// sweptShare is the share of the vacancies that one search reaches.
	sweptShare = 0.5
	// A search goes no farther than so many score gaps. A longer path may be a detour that a scan
	// would cut short, and its prices would leave many rows discontent.
	sweepReach = 30
)

// sweepRounding is the share of a row's score and price by which a path's rounding can leave it discontent.
const sweepRounding = 0x1p-49

// forest is the state of a search from all the free rows at once, along the shortlists alone.
type forest struct {
	root   []int32 // by column, the free row that is nearest
	served []bool  // by row, whether a root has a sink
	sinks  []int32
}

// sweep places free rows many at a time. It trusts the shortlists, so it affects only the speed:
// afterwards a row may prefer a column that it does not list.
//
// When few rows are free in a problem large enough for a tree, each one's path takes a search of most of the columns.
// A search from all of them costs no more, and finds a path for each that is the nearest to a vacancy.
func (s *solver) sweep() error {
	d, f := &s.search, &s.forest
	d.reset(s.cols, s.n)
	f.root = resize(f.root, s.cols)
	f.served = filled(f.served, s.n, false)
	reach := sweepReach * s.scoreGap()
	for len(s.free) > 0 {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		s.growForest(reach)
		if len(f.sinks) == 0 {
			return nil
		}
		for _, j := range d.order {
			s.setPrice(j, s.prices[j]+max(0, d.limit-d.queue.keys[j]))
		}
		for _, sink := range f.sinks {
			s.shiftAlongPath(sink)
		}
		d.queue.clear()
		s.free = slices.DeleteFunc(s.free, func(row int32) bool { return f.served[row] })
	}
	return nil
}

// growForest settles columns in order of their distance from any free row, until enough roots
// have a vacant one. The limit is then the distance of the last.
func (s *solver) growForest(reach float64) {
	d, f := &s.search, &s.forest
	d.order = d.order[:0]
	f.sinks = f.sinks[:0]
	for _, row := range s.free {
		s.branch(row, row, s.bestListed(row), 0)
	}
	vacancies := int(math.Ceil(sweptShare * float64(len(s.free))))
	for len(d.queue.items) > 0 && vacancies > 0 && d.queue.items[0].key <= reach {
		col, distance := d.queue.pop()
		d.order = append(d.order, col)
		root := f.root[col]
		vacancies -= int(s.vacant[col])
		if s.vacant[col] > 0 && !f.served[root] {
			f.served[root] = true
			f.sinks = append(f.sinks, col)
			d.limit = distance
		}
		for _, seat := range s.taken(col) {
			s.branch(seat.row, root, distance+s.profit(seat.row), distance)
		}
	}
}

// branch offers the row's listed columns to its root's tree.
func (s *solver) branch(row, root int32, base, now float64) {
	d := &s.search
	list := &s.lists[row]
	prices, keys := s.prices, d.queue.keys
	for t, j := range list.cols[:list.count] {
		distance := base - (list.scores[t] - prices[j])
		// No settled column is farther than now, so none is offered again.
		if distance >= keys[j] || now >= keys[j] {
			continue
		}
		d.queue.set(j, max(distance, now))
		d.via[j] = candidateRow{row, list.scores[t]}
		s.forest.root[j] = root
	}
}
