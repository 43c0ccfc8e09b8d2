package assign

import (
	"math"
	"math/bits"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial.
const (
	// A row's next scan aims at wantedFinds columns. After fewer than leastFinds, its depth says too little.
	wantedFinds = 18
	leastFinds  = 3
	// mostFinds is how many columns may pile up before the worse ones are dropped.
	mostFinds = 2 * capacity
)

// descent is a search of the tree for one row's best columns.
type descent struct {
	row []float64
	// A search takes the columns within its depth of the top profit. If that is infinite it ranks them,
	// which is slower.
	depth, top float64
	profits    [leafSize]float64
	// These count the searches since the minorants were fitted, and the columns of the leaves that they opened.
	descents, opened int
}

// descendAgain is descend to the depth that the row's last list suggests, or else a neighbour's.
func (c *scanner) descendAgain(row, neighbour int32, rank int) (bound float64) {
	if rank != fullRank {
		return c.descend(int(row), rank, math.Inf(1))
	}
	depths := c.tree.depths
	depth := depths[row]
	if math.IsInf(depth, 1) {
		depth = depths[neighbour]
	}
	bound = c.descend(int(row), rank, depth)
	depths[row] = math.Inf(1)
	if c.top > bound && len(c.found) >= leastFinds {
		depths[row] = (c.top - bound) * math.Sqrt(wantedFinds/float64(len(c.found)))
	}
	return bound
}

// descend sets found to the row's best columns, with their exact scores, and returns a bound on the
// profit of the others. It takes those within the depth of the best, or if that is infinite, rank of them.
func (c *scanner) descend(row, rank int, depth float64) (bound float64) {
	c.row, c.depth, c.top = c.leftRow(row), depth, math.Inf(-1)
	c.openRanking(rank)
	// The tree knows nothing of the sparse term, so those columns are tried apart.
	for _, e := range c.sparseRow(row) {
		c.sparse[e.Col] = e.Value
		profit := kernel.Dot(c.row, c.rightRow(e.Col)) + e.Value - c.prices[e.Col]
		if e.Value != 0 && !c.tree.isHidden(e.Col) {
			c.admit(candidate{col: int32(e.Col), profit: profit})
		}
	}
	c.descents++
	c.visit(0)
	c.dropBelowFloor()
	// The leaves may round otherwise, and a bound above every candidate would stall a path.
	bound = min(c.floor, c.scoreFound())
	for _, e := range c.sparseRow(row) {
		c.sparse[e.Col] = 0
	}
	return bound
}

// scoreFound gives the candidates their exact scores and profits, and returns the least profit.
func (c *scanner) scoreFound() (least float64) {
	cols, scores := c.marked[:len(c.found)], c.products[:len(c.found)]
	for t, found := range c.found {
		cols[t] = found.col
	}
	kernel.Dots(scores, c.row, c.right.rows, cols)
	key := orderedBits(math.Inf(1))
	for t, col := range cols {
		score := scores[t] + c.sparse[col]
		profit := score - c.prices[col]
		c.found[t] = candidate{col, score, profit}
		key = min(key, orderedBits(profit))
	}
	return fromOrderedBits(key)
}

// visit takes the more promising child first, which often rules out the other.
func (c *scanner) visit(id int32) {
	t := &c.tree
	n := &t.nodes[id]
	if int(n.hidden) == n.size() {
		return
	}
	if n.isLeaf() {
		c.visitLeaf(n)
		return
	}
	near, far := id+1, n.second
	high, low := t.ceilings(near, far, c.row)
	if high < low {
		near, far = far, near
		high, low = low, high
	}
	if high > c.floor {
		c.visit(near)
	}
	if low > c.floor {
		c.visit(far)
	}
}

func (c *scanner) visitLeaf(leaf *node) {
	width := leaf.width()
	c.opened += width
	profits := c.profits[:width]
	best := kernel.Profits(profits, c.row, c.tree.strips[leaf.strip:][:(c.k+1)*width])
	if profits[best] <= c.floor {
		return
	}
	if profits[best] > c.top && c.sparse[int(leaf.first)+best] == 0 {
		c.top = profits[best]
		if deepest := c.top - c.depth; deepest < c.top { // A depth can be lost in rounding.
			c.floor = max(c.floor, deepest)
		}
	}
	earlier := len(c.found)
	for mask := kernel.Exceeding(profits, c.floor); mask != 0; mask &= mask - 1 {
		at := bits.TrailingZeros64(mask)
		if col := leaf.first + int32(at); c.sparse[col] == 0 {
			c.found = append(c.found, candidate{col: col, profit: profits[at]})
		}
	}
	switch {
	case math.IsInf(c.depth, 1):
		c.rankFrom(earlier)
	case len(c.found) > mostFinds:
		c.dropBelowFloor()
		c.floor = max(c.floor, c.keepOnly(capacity))
	}
}
