package assign

import (
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

const (
	// capacity is the most candidates that a row keeps. A bid needs it to be at most 32.
	capacity = 24
	// A scan lists about one column fewer than its rank. All but first scans use fullRank.
	// These were set by trial.
	easyRank = 2
	fullRank = 11
	// revealRank is how many columns a path search asks of the tree at a time.
	revealRank = 4
	// rowPadding is a cache line of float32, so that a tile's rows start in different cache sets.
	rowPadding = 16
	// Between looks at the context, each thread does about batchWork multiplications, which
	// take some milliseconds, and at least batchTiles tiles.
	batchWork  = 1 << 26
	batchTiles = 4
	// A search of the tree costs about treeWork multiplications. A batch has treeBatch of them, and a tile treeTile.
	treeWork  = 1 << 13
	treeBatch = 1536
	treeTile  = 96
)

// shortlist is a row's best columns when it was last scanned. No other column's
// profit, its score less its price, was above the bound. Prices only rise, so that
// stays true.
type shortlist struct {
	bound  float64
	count  int
	cols   [capacity]int32
	scores [capacity]float64
}

// forget leaves the list as if its row had never been scanned.
func (list *shortlist) forget() { list.count, list.bound = 0, math.Inf(1) }

// scanner is one thread's working memory.
type scanner struct {
	*solver
	stride   int
	left     []float32
	filtered []float32
	hits     []kernel.Hits
	marked   []int32   // the columns that the hits mark
	products []float64 // by marked column
	sparse   []float64 // one row of it; zero between uses
	ranking
	descent
}

func (c *scanner) load(s *solver) {
	padded := len(s.filter.panels) / s.filter.depth
	c.solver = s
	c.stride = padded + rowPadding
	c.left = resize(c.left, kernel.TileRows*s.filter.depth)
	c.filtered = resize(c.filtered, kernel.TileRows*c.stride)
	c.hits = resize(c.hits, padded/kernel.Panel)
	c.marked = resize(c.marked, padded)
	c.products = resize(c.products, padded)
	c.sparse = filled(c.sparse, s.cols, 0)
}

// scan renews the rows' shortlists, with roughly rank−1 columns each. Each list's
// best profit is then no more than the tolerance below its bound.
func (s *solver) scan(rows []int32, rank int, tolerance float64) error {
	for len(rows) > 0 {
		s.reviewTree()
		if err := s.ctx.Err(); err != nil {
			return err
		}
		work, batch, height := s.scanSizes()
		now := rows[:min(batch, len(rows))]
		rows = rows[len(now):]
		tiles := (len(now) + height - 1) / height
		kernel.Parallel(tiles, len(now)*work, len(s.scanners), func(thread, task int) {
			tile := now[task*height : min(len(now), (task+1)*height)]
			s.scanners[thread].scanTile(tile, rank, tolerance)
		})
	}
	return nil
}

// scanSizes returns one row's work in float64 multiplications, and the rows of a batch and of a tile.
func (s *solver) scanSizes() (work, batch, height int) {
	if s.scansTree() {
		return treeWork, treeBatch, treeTile
	}
	work = len(s.filter.panels) / 2
	tiles := len(s.scanners) * max(batchTiles, batchWork/(kernel.TileRows*work))
	return work, tiles * kernel.TileRows, kernel.TileRows
}

func (c *scanner) scanTile(rows []int32, rank int, tolerance float64) {
	if !c.scansTree() {
		c.multiply(rows)
	}
	for t, row := range rows {
		list := &c.lists[row]
		if c.scansTree() {
			// Other tiles may be on other threads, so the neighbour is from this one.
			list.bound = c.descendAgain(row, rows[max(t-1, 0)], rank)
		} else {
			list.bound = c.choose(int(row), t, rank, tolerance)
		}
		list.bound = max(list.bound, c.keepOnly(capacity))
		list.count = len(c.found)
		for t, found := range c.found {
			list.cols[t] = found.col
			list.scores[t] = found.score
		}
	}
}

// multiply fills in the filtered profits of up to a tile of rows.
func (c *scanner) multiply(rows []int32) {
	f := &c.filter
	if len(rows) <= 2 { // So few are not worth a whole tile.
		for t, row := range rows {
			kernel.Scores(c.filtered[t*c.stride:], c.stride, f.left[int(row)*f.depth:][:f.depth], f.panels, f.depth)
		}
		return
	}
	for t := range kernel.TileRows {
		row := rows[min(t, len(rows)-1)] // The last row fills a short tile.
		copy(c.left[t*f.depth:][:f.depth], f.left[int(row)*f.depth:])
	}
	kernel.Scores(c.filtered, c.stride, c.left, f.panels, f.depth)
}

// choose sets found to the best columns of the row in this slot of the tile, with
// their exact scores, and returns a bound on the profit of the others.
func (c *scanner) choose(row, slot, rank int, tolerance float64) (bound float64) {
	filtered := c.filtered[slot*c.stride:][:c.stride-rowPadding]
	slack := c.filter.slack[row]
	for _, e := range c.sparseRow(row) {
		c.sparse[e.Col] = e.Value
		if filtered[e.Col] > minusInfinity {
			filtered[e.Col] = roundUp(float64(filtered[e.Col]) + e.Value)
		}
	}
	bound = math.Inf(-1)
	cutoff := kernel.Cutoff(filtered, rank)
	best := c.gather(row, filtered, cutoff)
	if len(c.found) == 0 && cutoff > minusInfinity { // There is a tie at the top.
		cutoff = roundDown(float64(cutoff) - 4*slack)
		best = c.gather(row, filtered, cutoff)
	}
	if best < float64(cutoff)+slack-tolerance { // This is too close to call in float32.
		cutoff = roundDown(best - 2*slack)
		bound = c.gatherBest(row, filtered, cutoff)
	}
	for _, e := range c.sparseRow(row) {
		c.sparse[e.Col] = 0
	}
	return max(bound, float64(cutoff)+slack)
}

// scoreAbove returns the columns above the cutoff, and their exact scores but for the sparse term.
func (c *scanner) scoreAbove(row int, filtered []float32, cutoff float32) (cols []int32, scores []float64) {
	cols = kernel.Columns(kernel.Above(filtered, cutoff, c.hits), c.marked)
	scores = c.products[:len(cols)]
	kernel.Dots(scores, c.leftRow(row), c.right.rows, cols)
	return cols, scores
}

// gather sets found to the columns above the cutoff, and returns their best profit.
func (c *scanner) gather(row int, filtered []float32, cutoff float32) (best float64) {
	cols, scores := c.scoreAbove(row, filtered, cutoff)
	c.found = slices.Grow(c.found[:0], len(cols))[:len(cols)]
	// Local copies stay in registers through the loop.
	found, prices, sparse := c.found, c.prices, c.sparse
	key := orderedBits(math.Inf(-1))
	for t, j := range cols {
		score := scores[t] + sparse[j]
		profit := score - prices[j]
		found[t] = candidate{j, score, profit}
		key = max(key, orderedBits(profit))
	}
	return fromOrderedBits(key)
}

// gatherBest is gather where many columns may pass. It keeps the best, and returns a bound on the rest.
func (c *scanner) gatherBest(row int, filtered []float32, cutoff float32) (bound float64) {
	c.openRanking(fullRank)
	cols, scores := c.scoreAbove(row, filtered, cutoff)
	prices, sparse := c.prices, c.sparse
	for t, j := range cols {
		score := scores[t] + sparse[j]
		if profit := score - prices[j]; profit > c.floor {
			c.admit(candidate{j, score, profit})
			c.raiseFloor()
		}
	}
	c.dropBelowFloor()
	return c.floor
}
