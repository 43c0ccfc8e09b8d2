package assign

import "math"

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
	for id := range t.nodes {
		t.fitShape(int32(id), s.right.rows)
		t.fitIntercept(int32(id), s.right.rows, s.prices)
	}
}

// fitShape regresses the bidders on the columns, since a bidder lies where the prices have its slope.
func (t *tree) fitShape(id int32, right []float64) {
	n := &t.nodes[id]
	count := float64(n.size())
	for c := range t.k {
		side := &t.sidesOf(id)[c]
		var offsets, bidders, squares, products float64
		for at := int(n.first)*t.k + c; at < int(n.end)*t.k; at += t.k {
			offset := right[at] - side.middle
			offsets += offset
			bidders += t.bidders[at]
			squares += offset * offset
			products += offset * t.bidders[at]
		}
		side.curve = (products - offsets*bidders/count) / (squares - offsets*offsets/count)
		side.reach = 1 / side.curve
		if !(side.curve > 0 && finite(side.curve) && finite(side.reach)) {
			side.curve, side.reach = 0, math.MaxFloat64
		}
		side.slope = (bidders - side.curve*offsets) / count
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
