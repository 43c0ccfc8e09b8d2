package assign

import (
	"cmp"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// problem is Scores scaled by powers of two, which is exact, so that no product
// overflows. Both factors are also shifted to a typical row: that adds only row and
// column constants to the scores, and stops a large offset from drowning them.
type problem struct {
	// The left is n×k, and the right as given is width×k.
	n, width, k int
	left, right factor
	sparse      []Entry // by row, with one entry for each position
	rowStart    []int   // in sparse

	// cols is the width unless copies were merged, which may also have swapped the sides.
	cols       int
	merged     groups
	transposed bool
	// hasPadding says that the last rows are zeros, added to make the problem square.
	hasPadding bool
	// start has the starting prices of a problem with a tree, and is otherwise nil.
	start []float64
	// knownScoreGap is 0 until it is measured.
	knownScoreGap float64
}

// load reuses the problem's memory. It reports false if a factor is not finite.
func (p *problem) load(s Scores) bool {
	p.n, p.k = s.Left.Dims()
	p.width, _ = s.Right.Dims()
	p.cols = p.width
	p.hasPadding = false
	p.start = nil
	p.knownScoreGap = 0
	p.merged = groups{}
	p.transposed = false
	leftSize, rightSize := largest(s.Left), largest(s.Right)
	if !finite(leftSize) || !finite(rightSize) {
		return false
	}
	leftExp := exponent(leftSize)
	total := leftExp + exponent(rightSize)
	for _, e := range s.Sparse {
		total = max(total, exponent(e.Value))
	}
	scale := func(size float64, exp int) float64 {
		if size == 0 {
			return 0
		}
		return math.Ldexp(1, exp)
	}
	p.left.load(s.Left, scale(leftSize, -leftExp))
	p.right.load(s.Right, scale(rightSize, leftExp-total))
	p.loadSparse(s.Sparse, -total)
	return true
}

// loadSparse stores the entries times 2^exp by row, and adds up those at one position.
func (p *problem) loadSparse(entries []Entry, exp int) {
	p.sparse = append(p.sparse[:0], entries...)
	p.rowStart = filled(p.rowStart, p.n+1, 0)
	slices.SortStableFunc(p.sparse, func(a, b Entry) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) })
	merged := p.sparse[:0]
	for _, e := range p.sparse {
		e.Value = math.Ldexp(e.Value, exp)
		last := len(merged) - 1
		if last >= 0 && merged[last].Row == e.Row && merged[last].Col == e.Col {
			merged[last].Value += e.Value
		} else {
			merged = append(merged, e)
			p.rowStart[e.Row+1]++
		}
	}
	p.sparse = merged
	for i := range p.n {
		p.rowStart[i+1] += p.rowStart[i]
	}
}

// transpose exchanges the sides of a square problem.
func (p *problem) transpose() {
	p.transposed = !p.transposed
	p.left, p.right = p.right, p.left
	p.moveSparse(func(row, col int) (int, int) { return col, row })
}

// moveSparse gives each sparse entry a new position.
func (p *problem) moveSparse(to func(row, col int) (int, int)) {
	for i, e := range p.sparse {
		p.sparse[i].Row, p.sparse[i].Col = to(e.Row, e.Col)
	}
	p.loadSparse(p.sparse, 0)
}

// typicalScore is the size of the scores' variation, outliers aside.
func (p *problem) typicalScore() float64 { return kernel.Dot(p.left.spread, p.right.spread) }

// scoreRange is at least the size of any product of a row and a column.
func (p *problem) scoreRange() float64 { return 4 * float64(p.k) }

func (p *problem) leftRow(i int) []float64  { return p.left.rows[i*p.k:][:p.k] }
func (p *problem) rightRow(j int) []float64 { return p.right.rows[j*p.k:][:p.k] }
func (p *problem) sparseRow(i int) []Entry  { return p.sparse[p.rowStart[i]:p.rowStart[i+1]] }

func (p *problem) sparseAt(i, j int) float64 {
	if len(p.sparse) == 0 {
		return 0
	}
	row := p.sparseRow(i)
	if t, ok := slices.BinarySearchFunc(row, j, func(e Entry, j int) int { return e.Col - j }); ok {
		return row[t].Value
	}
	return 0
}

// resize returns n elements with any content.
func resize[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n)
	}
	return buffer[:n]
}

func filled[T any](buffer []T, n int, value T) []T {
	buffer = resize(buffer, n)
	for i := range buffer {
		buffer[i] = value
	}
	return buffer
}
