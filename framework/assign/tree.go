package assign

import (
	"math"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// tree holds the columns in nested boxes, so that a scan can pass over most of them.
//
// Under the prices in each box lies a quadratic minorant, which is a parabola along each coordinate. No row can
// profit more from the box's columns than from the best point of the minorant, and that is found one
// coordinate at a time. Any function below the prices would do, and one shaped like them rules out
// the most. Prices only rise, so an old minorant stays true.
type tree struct {
	k     int
	nodes []node
	sides []side // k for each node
	// strips has each leaf's columns as kernel.Profits takes them, with the negated prices first.
	strips  []float64
	priceAt []int     // by column, in strips
	bidders []float64 // by column, the coordinates of a row that wants it
	depths  []float64 // by row, how far below its best profit a scan should look
}

// node holds the columns first to end−1. Its first child follows it, and a leaf has no second.
type node struct {
	first, end int32
	second     int32
	hidden     int32 // how many of its columns are kept out of scans
	strip      int   // where a leaf starts in strips
	intercept  float64
}

// side is a node's box and minorant along one coordinate. Slope and curve are at the middle.
type side struct {
	middle, half float64
	slope, curve float64
	// reach is the inverse of the curve, but finite.
	reach float64
}

func (n *node) size() int    { return int(n.end - n.first) }
func (n *node) isLeaf() bool { return n.second == 0 }

// width is a leaf's size in whole strips.
func (n *node) width() int { return (n.size() + kernel.Strip - 1) / kernel.Strip * kernel.Strip }

func (t *tree) sidesOf(id int32) []side { return t.sides[int(id)*t.k:][:t.k] }

// gamma bounds the relative rounding error of a sum over the coordinates, with room to spare.
func (t *tree) gamma() float64 { return float64(t.k+4) * 0x1p-52 }

// load fills the nodes with the problem's columns, which are in the nodes' order.
func (t *tree) load(p *problem, prices []float64) {
	t.k, t.nodes = p.k, p.right.nodes
	t.sides = resize(t.sides, len(t.nodes)*t.k)
	t.priceAt = resize(t.priceAt, p.cols)
	t.strips = t.strips[:0]
	t.depths = filled(t.depths, p.n, math.Inf(1))
	for id := range t.nodes {
		t.enclose(p, int32(id))
		if t.nodes[id].isLeaf() {
			t.loadLeaf(p, &t.nodes[id], prices)
		}
	}
}

// enclose sets a node's box. The intercept allows for its rounding.
func (t *tree) enclose(p *problem, id int32) {
	n := &t.nodes[id]
	rows := p.right.rows[int(n.first)*t.k : int(n.end)*t.k]
	for c := range t.k {
		low, high := rows[c], rows[c]
		for at := c; at < len(rows); at += t.k {
			low = min(low, rows[at])
			high = max(high, rows[at])
		}
		t.sidesOf(id)[c] = side{middle: (low + high) / 2, half: (high - low) / 2}
	}
}

func (t *tree) loadLeaf(p *problem, leaf *node, prices []float64) {
	width := leaf.width()
	leaf.strip = len(t.strips)
	t.strips = append(t.strips, make([]float64, (t.k+1)*width)...)
	strip := t.strips[leaf.strip:]
	for at := leaf.size(); at < width; at++ {
		strip[at] = math.Inf(-1)
	}
	for at := range leaf.size() {
		j := int(leaf.first) + at
		t.priceAt[j] = leaf.strip + at
		strip[at] = -prices[j]
		for c, v := range p.rightRow(j) {
			strip[(c+1)*width+at] = v
		}
	}
}

func (t *tree) setPrice(j int32, price float64) {
	if t.nodes[0].hidden > 0 && t.isHidden(int(j)) {
		t.countHidden(j, -1)
	}
	t.strips[t.priceAt[j]] = -price
}

// hide keeps a column out of scans until its price is next set.
func (t *tree) hide(j int32) {
	t.setPrice(j, math.Inf(1))
	t.countHidden(j, 1)
}

// countHidden changes the count in every node that holds the column.
func (t *tree) countHidden(j, change int32) {
	for id := int32(0); ; {
		n := &t.nodes[id]
		n.hidden += change
		switch {
		case n.isLeaf():
			return
		case j < t.nodes[n.second].first:
			id++
		default:
			id = n.second
		}
	}
}

func (t *tree) isHidden(j int) bool { return math.IsInf(t.strips[t.priceAt[j]], -1) }

// ceilings returns for two nodes at least the row's profit, without the sparse term, in any of their columns.
func (t *tree) ceilings(a, b int32, row []float64) (ofA, ofB float64) {
	ofA, ofB = -t.nodes[a].intercept, -t.nodes[b].intercept
	sidesA, sidesB := t.sides[int(a)*len(row):][:len(row)], t.sides[int(b)*len(row):][:len(row)]
	for c, v := range row {
		ofA += sidesA[c].gain(v)
		ofB += sidesB[c].gain(v)
	}
	return ofA, ofB
}

// gain is the most that a row with this coordinate can make over the minorant.
func (s *side) gain(v float64) float64 {
	excess := math.Abs(v - s.slope)
	offset := min(excess*s.reach, s.half)
	return v*s.middle + offset*(excess-0.5*s.curve*offset)
}
