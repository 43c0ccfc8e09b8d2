package assign

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// zeroExponent stands for the exponent of 0. It stays below every other when two are added.
	zeroExponent = -4000
	// leastExponent keeps the scale 2^−e of a subnormal number finite.
	leastExponent = -1020
	// A column's centre is the median of sampleRows values, and a value is an outlier beyond
	// outlierRanges times their range, the two extremes aside. Both were set by trial.
	sampleRows    = 11
	outlierRanges = 4
	// vectorLength is the length from which a call to vector code pays. It was set by trial.
	vectorLength = 12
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
}

// factor is one side of the product. Its rows are those given, times the scale, less the centre.
type factor struct {
	given  *mat.Dense
	scale  float64
	centre []float64
	rows   []float64
	// mean and spread are of each column of rows, with outliers pulled in.
	mean, spread []float64
	// If the rows were put in the order of a tree's nodes, former has each one's place before that.
	former []int32
	nodes  []node
}

// load reuses the problem's memory. It reports false if a factor is not finite.
func (p *problem) load(s Scores) bool {
	p.n, p.k = s.Left.Dims()
	p.width, _ = s.Right.Dims()
	p.cols = p.width
	p.hasPadding = false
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

// largest returns the greatest magnitude, or NaN. Comparing bits needs no branch.
func largest(m *mat.Dense) float64 {
	var bits uint64
	for i := range m.RawMatrix().Rows {
		for _, v := range m.RawRowView(i) {
			bits = max(bits, math.Float64bits(v)<<1)
		}
	}
	return math.Float64frombits(bits >> 1)
}

// exponent is an e with |v| < 2^e, and far below any other for 0.
func exponent(v float64) int {
	if v == 0 {
		return zeroExponent
	}
	_, e := math.Frexp(v)
	return max(e, leastExponent)
}

func (f *factor) load(given *mat.Dense, scale float64) {
	n, k := given.Dims()
	f.given = given
	f.scale = scale
	f.former, f.nodes = nil, nil
	f.rows = resize(f.rows, n*k)
	f.mean, f.spread = make([]float64, k), make([]float64, k)
	centre, reach := f.typical()
	f.centre = centre
	sums, squares := f.mean[:k], f.spread[:k]
	for i := range n {
		row := f.rows[i*k:][:k]
		for c, v := range given.RawRowView(i)[:k] {
			v = v*scale - centre[c]
			row[c] = v
			if math.Abs(v) > reach[c] {
				v = math.Copysign(reach[c], v)
			}
			sums[c] += v
			squares[c] += v * v
		}
	}
	for c := range k {
		f.mean[c] = sums[c] / float64(n)
		f.spread[c] = math.Sqrt(max(0, squares[c]/float64(n)-f.mean[c]*f.mean[c]))
	}
}

// typical returns each column's median over a few rows, and the distance from it
// beyond which a value is an outlier.
func (f *factor) typical() (centre, reach []float64) {
	n, k := f.given.Dims()
	centre, reach = make([]float64, k), make([]float64, k)
	var sample [sampleRows]float64
	for c := range k {
		for t := range sample {
			sample[t] = f.scale * f.given.At(scattered(t, n), c)
		}
		slices.Sort(sample[:])
		centre[c] = sample[sampleRows/2]
		reach[c] = outlierRanges * (sample[sampleRows-2] - sample[1])
		if reach[c] == 0 {
			reach[c] = math.Inf(1)
		}
	}
	return centre, reach
}

// scattered spreads t = 0, 1, 2, … evenly over 0 to n−1, in step with no period. The
// multiplier is 2³² over the golden ratio.
func scattered(t, n int) int { return int(uint64(uint32(t)*0x9e3779b9) * uint64(n) >> 32) }

// loadSparse stores the entries times 2^exp by row, and adds up those at one position.
func (p *problem) loadSparse(entries []Entry, exp int) {
	p.sparse = append(p.sparse[:0], entries...)
	p.rowStart = resize(p.rowStart, p.n+1)
	slices.SortStableFunc(p.sparse, func(a, b Entry) int {
		if a.Row != b.Row {
			return a.Row - b.Row
		}
		return a.Col - b.Col
	})
	clear(p.rowStart)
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
	entries := slices.Clone(p.sparse)
	for i, e := range entries {
		entries[i].Row, entries[i].Col = e.Col, e.Row
	}
	p.loadSparse(entries, 0)
}

// typicalScore is the size of the scores' variation, outliers aside.
func (p *problem) typicalScore() float64 { return dot(p.left.spread, p.right.spread) }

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

// dot computes the exact scores, in the same way whichever kernels are active.
func dot(a, b []float64) float64 {
	b = b[:len(a)]
	if len(a) >= vectorLength {
		return floats.Dot(a, b)
	}
	var even, odd float64
	for c := 1; c < len(a); c += 2 {
		even += a[c-1] * b[c-1]
		odd += a[c] * b[c]
	}
	if len(a)%2 == 1 {
		even += a[len(a)-1] * b[len(a)-1]
	}
	return even + odd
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
