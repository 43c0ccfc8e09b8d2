package assign

import (
	"math"
	"math/bits"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

const (
	// capacity is the most candidates that a row keeps. A bid needs it to be at most 32.
	capacity = 24
	// A first scan keeps only the best column, until rows turn out to collide.
	easyRank, crowdedRank, fullRank = 2, 6, 11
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

// scanner is one thread's working memory.
type scanner struct {
	*solver
	stride   int
	left     []float32
	filtered []float32
	hits     []kernel.Hits
	sparse   []float64 // one row of it; zero between uses
	found    []candidate
}

type candidate struct {
	col           int32
	score, profit float64
}

func (c *scanner) load(s *solver) {
	padded := len(s.filter.panels) / s.filter.depth
	c.solver, c.stride = s, padded+16 // rows that start in different cache sets
	c.left, c.filtered = resize(c.left, kernel.TileRows*s.filter.depth), resize(c.filtered, kernel.TileRows*c.stride)
	c.hits, c.sparse = resize(c.hits, padded/kernel.Panel), filled(c.sparse, s.cols, 0)
}

// scan renews the rows' shortlists, with roughly rank−1 columns each. Each list's
// best profit is then no more than the tolerance below its bound.
func (s *solver) scan(rows []int32, rank int, tolerance float64) error {
	work := len(s.filter.panels) / 2 // for each row, in float64 multiplications
	batch := kernel.TileRows * len(s.scanners) * max(4, 1<<26/(kernel.TileRows*work))
	for len(rows) > 0 {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		now := rows[:min(batch, len(rows))]
		rows = rows[len(now):]
		kernel.Parallel((len(now)+kernel.TileRows-1)/kernel.TileRows, len(now)*work, len(s.scanners), func(thread, task int) {
			tile := now[task*kernel.TileRows : min(len(now), (task+1)*kernel.TileRows)]
			s.scanners[thread].scanTile(tile, rank, tolerance)
		})
	}
	return nil
}

func (c *scanner) scanTile(rows []int32, rank int, tolerance float64) {
	c.multiply(rows)
	for t, row := range rows {
		list := &c.lists[row]
		list.bound = c.choose(int(row), t, rank, tolerance)
		if len(c.found) > capacity {
			list.bound = max(list.bound, keepBest(c.found, capacity))
		}
		list.count = min(len(c.found), capacity)
		for t, found := range c.found[:list.count] {
			list.cols[t], list.scores[t] = found.col, found.score
		}
	}
}

// multiply fills in the filtered profits of up to a tile of rows.
func (c *scanner) multiply(rows []int32) {
	f := &c.filter
	if len(rows) <= 2 {
		for t, row := range rows {
			kernel.Scores(c.filtered[t*c.stride:], c.stride, f.left[int(row)*f.depth:][:f.depth], f.panels, f.depth)
		}
		return
	}
	for t := range kernel.TileRows {
		copy(c.left[t*f.depth:][:f.depth], f.left[int(rows[min(t, len(rows)-1)])*f.depth:])
	}
	kernel.Scores(c.filtered, c.stride, c.left, f.panels, f.depth)
}

// choose sets found to the best columns of the row in this slot of the tile, with
// their exact scores, and returns a bound on the profit of the others.
func (c *scanner) choose(row, slot, rank int, tolerance float64) (bound float64) {
	filtered, slack := c.filtered[slot*c.stride:][:c.stride-16], c.filter.slack[row]
	for _, e := range c.sparseRow(row) {
		if c.sparse[e.Col] = e.Value; filtered[e.Col] > minusInfinity {
			filtered[e.Col] = roundUp(float64(filtered[e.Col]) + e.Value)
		}
	}
	cutoff := kernel.Cutoff(filtered, rank)
	best := c.gather(row, filtered, cutoff)
	if len(c.found) == 0 && cutoff > minusInfinity { // a tie at the top
		cutoff = roundDown(float64(cutoff) - 4*slack)
		best = c.gather(row, filtered, cutoff)
	}
	if best < float64(cutoff)+slack-tolerance { // too close to call in float32
		cutoff = roundDown(best - 2*slack)
		c.gather(row, filtered, cutoff)
	}
	for _, e := range c.sparseRow(row) {
		c.sparse[e.Col] = 0
	}
	return float64(cutoff) + slack
}

// gather sets found to the columns above the cutoff, and returns their best profit.
func (c *scanner) gather(row int, filtered []float32, cutoff float32) (best float64) {
	best, found, left := math.Inf(-1), c.found[:0], c.leftRow(row)
	right, k, prices, sparse := c.right.rows, c.k, c.prices, c.sparse
	for _, hits := range kernel.Above(filtered, cutoff, c.hits) {
		for mask := hits.Mask; mask != 0; mask &= mask - 1 {
			j := hits.First + bits.TrailingZeros64(mask)
			score := dot(left, right[j*k:]) + sparse[j]
			profit := score - prices[j]
			found, best = append(found, candidate{int32(j), score, profit}), max(best, profit)
		}
	}
	c.found = found
	return best
}

// keepBest moves the most profitable candidates to the front, and returns the best
// profit among the rest.
func keepBest(found []candidate, keep int) float64 {
	for low, high := 0, len(found)-1; low < high; {
		pivot, i, j := found[(low+high)/2].profit, low, high
		for i <= j {
			for found[i].profit > pivot {
				i++
			}
			for found[j].profit < pivot {
				j--
			}
			if i <= j {
				found[i], found[j] = found[j], found[i]
				i, j = i+1, j-1
			}
		}
		if j < keep {
			low = i
		}
		if keep < i {
			high = j
		}
	}
	return found[keep].profit
}
