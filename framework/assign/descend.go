package assign

import (
	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// descent is a search of the tree for one row's best columns.
type descent struct {
	row   []float64
	depth float64
	// passed has the places in a leaf that beat the floor.
	passed  [leafSize]uint8
	profits [leafSize]float64
	// opened counts the columns of the leaves that were opened since the bowls were fitted.
	opened int
}

// deepening is how much deeper a row's scan may go than its last. It was set by trial.
const deepening = 1.2

// descendAgain is descend to about the depth of the row's last list, which spares ranking most columns.
func (c *scanner) descendAgain(row, rank int) (bound float64) {
	depth := &c.tree.depths[row]
	bound = c.descend(row, rank, *depth)
	if rank == fullRank {
		*depth = deepening * (fromOrderedBits(c.best[0]) - bound)
	}
	return bound
}

// descend sets found to the row's rank best columns, with their exact scores, and returns a
// bound on the profit of the others. It passes over any that are more than the depth below the best.
func (c *scanner) descend(row, rank int, depth float64) (bound float64) {
	c.row, c.depth = c.leftRow(row), depth
	c.openRanking(rank)
	// The tree knows nothing of the sparse term, so those columns are tried apart.
	for _, e := range c.sparseRow(row) {
		c.sparse[e.Col] = e.Value
		profit := kernel.Dot(c.row, c.rightRow(e.Col)) + e.Value - c.prices[e.Col]
		if e.Value != 0 && !c.tree.isHidden(e.Col) {
			c.admit(candidate{col: int32(e.Col), profit: profit})
		}
	}
	c.visit(0)
	bound = c.floor
	c.dropBelowFloor()
	for t := range c.found {
		found := &c.found[t]
		found.score = kernel.Dot(c.row, c.rightRow(int(found.col))) + c.sparse[found.col]
		found.profit = found.score - c.prices[found.col]
		// The kernel may round otherwise, and a bound above every candidate would stall a path.
		bound = min(bound, found.profit)
	}
	for _, e := range c.sparseRow(row) {
		c.sparse[e.Col] = 0
	}
	return bound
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
	if deepest := profits[best] - c.depth; deepest < profits[best] && c.sparse[int(leaf.first)+best] == 0 {
		c.floor = max(c.floor, deepest)
	}
	// Whether a column passes is hard to predict, so they are listed without a branch.
	count, floor := uint8(0), c.floor
	for at, profit := range profits[:leaf.size()] {
		c.passed[count] = uint8(at)
		count += oneIf(profit > floor)
	}
	for _, at := range c.passed[:count] {
		if col := leaf.first + int32(at); c.sparse[col] == 0 {
			c.admit(candidate{col: col, profit: profits[at]})
		}
	}
	c.raiseFloor()
}
