package assign

import (
	"math"
	"slices"
)

// guessBidders gives each column the row that would want it at the usual starting prices.
// Up is the filter's, and no row lies beyond ±2.
func (t *tree) guessBidders(p *problem, up []float64) {
	t.bidders = resize(t.bidders, p.cols*p.k)
	for j := range p.cols {
		for c, v := range p.rightRow(j) {
			offset := (v - p.right.mean[c]) * up[c] * up[c]
			t.bidder(j)[c] = p.left.mean[c] + min(max(offset, -2), 2)
		}
	}
}

func (t *tree) bidder(j int) []float64 { return t.bidders[j*t.k:][:t.k] }

// fitMinorants lays every node's minorant against the prices as they are now.
func (s *solver) fitMinorants() {
	t := &s.tree
	for i := range s.scanners {
		s.scanners[i].opened, s.scanners[i].descents = 0, 0
	}
	for row, col := range s.column {
		if col != unassigned {
			copy(t.bidder(int(col)), s.leftRow(row))
		}
	}
	t.moments = resize(t.moments, len(t.sides))
	for id := range slices.Backward(t.nodes) {
		t.gatherMoments(int32(id), s.right.rows)
		t.fitShape(int32(id))
		t.fitIntercept(int32(id), s.right.rows, s.prices)
	}
}

// moments describes some columns and their bidders along one coordinate.
type moments struct {
	count, column, bidder float64 // The last two are means.
	// These are sums of products about the means.
	square, product float64
}

// merge adds other points, without the cancellation of raw sums.
func (m *moments) merge(other moments) {
	share := other.count / (m.count + other.count)
	column, bidder := other.column-m.column, other.bidder-m.bidder
	m.square += other.square + column*column*m.count*share
	m.product += other.product + column*bidder*m.count*share
	m.column += column * share
	m.bidder += bidder * share
	m.count += other.count
}

// gatherMoments needs those of the node's children.
func (t *tree) gatherMoments(id int32, right []float64) {
	n := &t.nodes[id]
	for c := range t.k {
		var m moments
		if n.isLeaf() {
			for at := int(n.first)*t.k + c; at < int(n.end)*t.k; at += t.k {
				m.merge(moments{count: 1, column: right[at], bidder: t.bidders[at]})
			}
		} else {
			m = t.moments[int(id+1)*t.k+c]
			m.merge(t.moments[int(n.second)*t.k+c])
		}
		t.moments[int(id)*t.k+c] = m
	}
}

// fitShape regresses the bidders on the columns, since a bidder lies where the prices have its slope.
func (t *tree) fitShape(id int32) {
	for c := range t.k {
		m, side := t.moments[int(id)*t.k+c], &t.sidesOf(id)[c]
		side.curve = m.product / m.square
		side.reach = 1 / side.curve
		if !(side.curve > 0 && finite(side.curve) && finite(side.reach)) {
			side.curve, side.reach = 0, math.MaxFloat64
		}
		side.slope = m.bidder + side.curve*(side.middle-m.column)
	}
}

// fitIntercept raises a node's minorant until it touches a price, rounding aside.
func (t *tree) fitIntercept(id int32, right, prices []float64) {
	n, sides := &t.nodes[id], t.sidesOf(id)
	lowest := math.Inf(1)
	for j := int(n.first); j < int(n.end); j++ {
		gap := prices[j]
		for c, v := range right[j*len(sides):][:len(sides)] {
			side := &sides[c]
			offset := v - side.middle
			gap -= offset * (side.slope + 0.5*side.curve*offset)
		}
		if gap < lowest {
			lowest = gap
		}
	}
	size := math.Abs(lowest)
	for _, side := range sides {
		size += (2 + math.Abs(side.slope) + side.curve*side.half) * (math.Abs(side.middle) + side.half)
	}
	n.intercept = lowest - t.gamma()*size
}
