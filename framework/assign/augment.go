package assign

import (
	"math"
	"slices"
)

// cancelPeriod is the number of steps between looks at the context, which takes a lock.
// Any number of this order would do.
const cancelPeriod = 256

// search is the state of Dijkstra's method on the shortlists. A column's distance
// is the least total loss of profit at which the root can free it.
type search struct {
	// queue holds column j as j, and as cols+i the moment at which a column off row i's
	// list could be the nearest.
	queue   heap
	via     []candidateRow // by column
	settled []bool
	order   []int32 // the settled columns
	hidden  int     // how many of those the filter leaves out
	stale   []int32 // rows whose lists were too short

	// sink is the nearest free column so far, at a distance of limit.
	sink  int32
	limit float64

	// expansions and reveals count the work on all paths so far.
	expansions, reveals int
}

func (d *search) reset(cols, rows int) {
	d.queue.reset(cols + rows)
	d.via = resize(d.via, cols)
	d.settled = filled(d.settled, cols, false)
	d.expansions, d.reveals = 0, 0
}

// candidateRow is the row through which a column is nearest, with its score there.
type candidateRow struct {
	row   int32
	score float64
}

// augment assigns each free row along a shortest path. Every assigned row holds a
// most profitable column before, and so after. With spare columns it may give up, with
// errLongPaths.
func (s *solver) augment() error {
	if len(s.free) == 0 {
		return nil
	}
	d := &s.search
	d.reset(s.cols, s.n)
	for placed, root := range s.free {
		if s.n < s.width && s.overBudget(float64(placed)/float64(len(s.free))) {
			return errLongPaths
		}
		if err := s.findPath(root); err != nil {
			return err
		}
		// These prices make every step of the path cost nothing, and no other step gain.
		for _, j := range d.order {
			s.setPrice(j, s.prices[j]+(d.limit-d.queue.keys[j]))
			d.settled[j] = false
		}
		s.shiftAlongPath(d.sink)
		slices.Sort(d.stale)
		d.stale = slices.Compact(d.stale)
		d.queue.clear()
		if err := s.scan(d.stale, fullRank, 0); err != nil {
			return err
		}
	}
	return nil
}

// shiftAlongPath moves each row on the path into the next column, from the sink back to the root.
func (s *solver) shiftAlongPath(sink int32) {
	col := sink
	at := s.takeVacancy(col)
	for col != unassigned {
		via := s.search.via[col]
		freed, freedSeat := s.column[via.row], s.seatOf[via.row]
		s.place(via.row, col, at, via.score)
		col, at = freed, freedSeat
	}
}

// findPath settles columns in order of distance, until the nearest is a vacant one.
func (s *solver) findPath(root int32) error {
	d := &s.search
	d.order = d.order[:0]
	d.hidden = 0
	d.stale = d.stale[:0]
	d.limit = math.Inf(1)
	// A row's base is its distance plus its profit, so a column is base − profit away.
	base := func(row int32) float64 {
		if row == root {
			return 0
		}
		return d.queue.keys[s.column[row]] + s.profit(row)
	}
	s.expand(root, 0, math.Inf(-1))
	for steps := 0; len(d.queue.items) > 0 && d.queue.items[0].key < d.limit; steps++ {
		if steps%cancelPeriod == 0 {
			if err := s.ctx.Err(); err != nil {
				return err
			}
		}
		id, distance := d.queue.pop()
		if int(id) >= s.cols {
			row := id - int32(s.cols)
			s.reveal(row, base(row), distance)
			continue
		}
		d.settled[id] = true
		d.order = append(d.order, id)
		for _, seat := range s.taken(id) {
			s.expand(seat.row, base(seat.row), distance)
			if d.limit <= distance {
				break
			}
		}
	}
	return nil
}

// expand offers the row's listed columns. No distance is below now, rounding aside.
func (s *solver) expand(row int32, base, now float64) {
	d := &s.search
	d.expansions++
	list := &s.lists[row]
	for t, j := range list.cols[:list.count] {
		distance := base - (list.scores[t] - s.prices[j])
		if distance < d.limit && distance < d.queue.keys[j] {
			s.offer(j, max(distance, now), candidateRow{row, list.scores[t]})
		}
	}
	offList := base - list.bound
	if offList < d.limit {
		d.queue.set(int32(s.cols)+row, max(offList, now))
	}
}

// offer records a shorter way to a column. A vacant one ends a path, so it is not queued.
func (s *solver) offer(col int32, distance float64, via candidateRow) {
	d := &s.search
	switch {
	case d.settled[col]:
	case s.vacant[col] > 0:
		d.sink = col
		d.limit = distance
		d.via[col] = via
	default:
		d.queue.set(col, distance)
		d.via[col] = via
	}
}

// reveal scans a row for its best unsettled columns. The nearest of them is settled
// before the row can come up again, so the search ends.
func (s *solver) reveal(row int32, base, now float64) {
	d := &s.search
	d.reveals++
	c := &s.scanners[0]
	for _, j := range d.order[d.hidden:] {
		s.hide(j)
	}
	d.hidden = len(d.order)
	if len(d.stale) < s.n {
		d.stale = append(d.stale, row)
	}
	var bound float64
	if s.scansTree() {
		bound = c.descend(int(row), revealRank, math.Inf(1))
	} else {
		c.multiply([]int32{row})
		bound = c.choose(int(row), 0, fullRank, 0)
	}
	for _, found := range c.found {
		distance := base - found.profit
		if distance < d.limit && distance < d.queue.keys[found.col] {
			s.offer(found.col, max(distance, now), candidateRow{row, found.score})
		}
	}
	d.queue.set(int32(s.cols)+row, max(base-bound, now))
}
