package assign

import (
	"context"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// rowsPerScanner is the number of rows that justify another thread's working memory. It was set by trial.
const rowsPerScanner = 256

// treeRows is, by rank, the number of rows from which the tree is faster than the filter.
// It was set by trial.
var treeRows = []int{1: 8000, 2: 8000, 3: 20000, 4: 50000}

// index finds a row's best columns under the current prices: through the tree if the problem
// is arranged for one, and otherwise through the filter.
type index struct {
	filter   filter
	tree     tree
	scanners []scanner
}

// prepare readies a loaded square problem, and arranges it for a tree if that pays.
func (s *solver) prepare(ctx context.Context) {
	s.ctx = ctx
	if s.k < len(treeRows) && s.n >= treeRows[s.k] && !s.hasPadding {
		s.plantTree()
	}
}

// plantTree merges copies first, since that cannot be done to an arranged problem.
func (s *solver) plantTree() {
	s.mergeCopies()
	s.filter.balance(&s.problem)
	s.arrange(s.filter.down, s.filter.up)
}

func (p *problem) hasTree() bool { return p.right.nodes != nil }

// loadIndex sets the prices to those given, or else to the usual starting ones.
func (s *solver) loadIndex(start []float64) {
	s.prices = resize(s.prices, s.cols)
	s.filter.load(&s.problem, s.prices)
	for j, price := range start {
		s.prices[j] = price
		s.filter.setPrice(j, price)
	}
	if s.n < s.width {
		s.levelPrices()
	}
	s.scanners = resize(s.scanners, min(kernel.Threads(), 1+s.n/rowsPerScanner))
	for i := range s.scanners {
		s.scanners[i].load(s)
	}
	if s.hasTree() {
		s.tree.load(&s.problem, s.prices)
		s.tree.guessSuitors(&s.problem, s.filter.up)
		s.fitBowls()
	}
}

func (s *solver) setPrice(col int32, price float64) {
	s.prices[col] = price
	if s.hasTree() {
		s.tree.setPrice(col, price)
	} else {
		s.filter.setPrice(int(col), price)
	}
}

// hide keeps a column out of scans until its price is next set.
func (s *solver) hide(col int32) {
	if s.hasTree() {
		s.tree.hide(col)
	} else {
		s.filter.hide(int(col))
	}
}
