package assign

import (
	"context"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial.
const (
	// rowsPerScanner is the number of rows that justify another thread's working memory.
	rowsPerScanner = 256
	// refitWork is how often, on average, scans may look at each column before the minorants are fitted again.
	refitWork = 500
	// The filter takes over if the tree opens one column in filterLead. It is worth that only from
	// filterRank and filterColumns on, and if the score gap is filterScoreGap times its rounding error.
	filterLead     = 16
	filterRank     = 3
	filterColumns  = 2000
	filterScoreGap = 100
)

// treeRows is, by rank, the number of rows from which the tree is faster than the filter.
// It was set by trial.
var treeRows = []int{1: 8000, 2: 8000, 3: 8000, 4: 25000}

// index finds a row's best columns under the current prices: through the tree if the problem
// is arranged for one and that rules out enough columns, and otherwise through the filter.
type index struct {
	filter   filter
	tree     tree
	scanners []scanner
	// treeFailed says that the filter has taken over from the tree.
	treeFailed bool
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
	s.treeFailed = false
	s.mergeCopies()
	s.filter.balance(&s.problem)
	s.arrange(s.filter.down, s.filter.up)
	s.tree.k = s.k
	s.tree.bidders = resize(s.tree.bidders, s.cols*s.k)
	s.start = s.marginalPrices()
	if s.mostlyCopies() { // Exact prices along a coordinate would tie whole sets of rows.
		s.start = nil
	}
}

func (p *problem) hasTree() bool { return p.right.nodes != nil }

func (s *solver) scansTree() bool { return s.hasTree() && !s.treeFailed }

// reviewTree fits the minorants again once the scans have cost more than that would. If those scans opened
// too many columns, as they do where the prices run askew to the boxes, the filter takes over.
// No column may be hidden.
func (s *solver) reviewTree() {
	opened, descents := 0, 0
	for i := range s.scanners {
		opened += s.scanners[i].opened
		descents += s.scanners[i].descents
	}
	switch {
	case !s.scansTree() || opened <= refitWork*s.cols:
	case opened/descents > s.cols/filterLead && s.suitsFilter():
		s.abandonTree()
	default:
		s.fitMinorants()
	}
}

func (s *solver) suitsFilter() bool {
	return s.k >= filterRank && s.cols >= filterColumns && s.scoreGap() > filterScoreGap*s.filter.gamma*s.typicalScore()
}

func (s *solver) abandonTree() {
	s.treeFailed = true
	for j, price := range s.prices {
		s.filter.setPrice(j, price)
	}
}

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
	if s.scansTree() {
		s.tree.load(&s.problem, s.prices)
		s.fitMinorants()
	}
}

func (s *solver) setPrice(col int32, price float64) {
	s.prices[col] = price
	if s.scansTree() {
		s.tree.setPrice(col, price)
	} else {
		s.filter.setPrice(int(col), price)
	}
}

// hide keeps a column out of scans until its price is next set.
func (s *solver) hide(col int32) {
	if s.scansTree() {
		s.tree.hide(col)
	} else {
		s.filter.hide(int(col))
	}
}
