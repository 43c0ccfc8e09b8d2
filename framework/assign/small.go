package assign

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial.
const (
	smallRows = 256
	// A problem of over tinyRows is declined if more than one row in smallCrowding collides.
	tinyRows      = 48
	smallCrowding = 3
)

const (
	// Between these, the sums of squares are so far inside float64's range that nothing needs scaling.
	leastSpread, mostSpread = 1e-100, 1e100
	// Rows that are nearer than this share of their mean square could be drowned by an outlier.
	leastGap = 1e-6
)

// small solves a square problem of few rows by Jonker and Volgenant's shortest paths. It computes
// whole rows of profits in float64, and so spares the general solver's preparations, which would
// cost more than the search.
type small struct {
	n, k, padded int
	// rounding is well above any gain that rounding the inputs could produce.
	rounding float64
	// ties holds the factors as given, and the sparse term by row.
	ties problem
	left []float64 // centred, by row
	// columns has minus the prices, and then each coordinate of the centred right.
	columns, profits []float64
	right            []float64
	pairs            pairFinder

	perm, holder, free []int
	distances          []float64
	via, settled       []int
	open               []bool
}

// solve returns nil for a problem that suits the general solver better. The result is valid until
// the next call.
func (s *small) solve(scores Scores) []int {
	s.n, s.k = scores.Left.Dims()
	sortable := s.k == 1 && len(scores.Sparse) == 0
	if s.n > smallRows || s.n != scores.Right.RawMatrix().Rows || sortable || !s.load(scores) {
		return nil
	}
	s.perm = filled(s.perm, s.n, unassigned)
	s.holder = filled(s.holder, s.n, unassigned)
	s.free = s.free[:0]
	// Only a collision, or a row that gains little by moving, can leave a tie to settle.
	mayTie := false
	for i := range s.n {
		best := s.scan(i)
		mayTie = mayTie || best != i && s.profits[best]-s.profits[i] <= s.rounding
		if s.holder[best] == unassigned {
			s.holder[best], s.perm[i] = i, best
		} else {
			s.free = append(s.free, i)
		}
	}
	if !mayTie && len(s.free) == 0 {
		return s.perm
	}
	if s.n > tinyRows && smallCrowding*len(s.free) > s.n {
		return nil
	}
	for _, root := range s.free {
		s.augment(root)
	}
	s.ties.restoreTiedRows(s.perm)
	s.ties.undoIdleCycles(s.perm)
	return s.perm
}

// load sets the prices under which scores are distances, once both sides have the same mean and spread.
func (s *small) load(scores Scores) bool {
	s.left = resize(s.left, s.n*s.k)
	s.right = resize(s.right, s.n*s.k)
	leftSpread, leftIsTame := centre(s.left, scores.Left)
	rightSpread, rightIsTame := centre(s.right, scores.Right)
	if !leftIsTame || !rightIsTame || s.pairs.hasClosePair(s.right, s.k, math.Sqrt(rightSpread)) {
		return false
	}
	size := length(scores.Left) * length(scores.Right)
	for _, e := range scores.Sparse {
		size += math.Abs(e.Value)
	}
	if size > mostSpread {
		return false
	}
	s.rounding = 0x1p-40 * size
	s.padded = (s.n + kernel.Strip - 1) / kernel.Strip * kernel.Strip
	s.profits = resize(s.profits, s.padded)
	s.columns = resize(s.columns, (s.k+1)*s.padded)
	clear(s.columns)
	stretch := math.Sqrt(leftSpread / rightSpread)
	for j := range s.n {
		square := 0.0
		for c, v := range s.right[j*s.k:][:s.k] {
			s.columns[(c+1)*s.padded+j] = v
			square += v * v
		}
		s.columns[j] = -stretch * square / 2
	}
	for j := s.n; j < s.padded; j++ {
		s.columns[j] = math.Inf(-1)
	}
	s.ties.n = s.n
	s.ties.left = factor{given: scores.Left, scale: 1}
	s.ties.right = factor{given: scores.Right, scale: 1}
	s.ties.loadSparse(scores.Sparse, 0)
	return true
}

// centre writes the contiguous rows of m less their mean, and returns their sum of squares. It reports whether
// they can be used as they are.
func centre(centred []float64, m *mat.Dense) (spread float64, tame bool) {
	n, k := m.Dims()
	values := m.RawMatrix().Data[:n*k]
	for c := range k {
		var sum float64
		for at := c; at < len(values); at += k {
			sum += values[at]
		}
		mean := sum / float64(n)
		for at := c; at < len(values); at += k {
			centred[at] = values[at] - mean
		}
	}
	spread = floats.Dot(centred, centred)
	const pairs = 4
	for i := 1; i < min(n, 2*pairs); i += 2 {
		gap := 0.0
		for c, v := range values[i*k:][:k] {
			step := v - values[(i-1)*k+c]
			gap += step * step
		}
		if gap*float64(n) < leastGap*spread {
			return spread, false
		}
	}
	return spread, spread > leastSpread && spread < mostSpread
}

// length is the Frobenius norm of contiguous rows.
func length(m *mat.Dense) float64 {
	values := m.RawMatrix().Data[:m.RawMatrix().Rows*m.RawMatrix().Cols]
	return math.Sqrt(floats.Dot(values, values))
}

// scan fills in the row's profits, and returns a most profitable column.
func (s *small) scan(row int) int {
	best := kernel.Profits(s.profits, s.left[row*s.k:][:s.k], s.columns)
	for _, e := range s.ties.sparseRow(row) {
		s.profits[e.Col] += e.Value
		if e.Col == best && e.Value < 0 {
			best = floats.MaxIdx(s.profits)
		} else if s.profits[e.Col] > s.profits[best] {
			best = e.Col
		}
	}
	return best
}

// augment places a free row along a path of least lost profit, and raises the prices that it passed.
func (s *small) augment(root int) {
	s.distances = filled(s.distances, s.n, math.Inf(1))
	s.open = filled(s.open, s.n, true)
	s.via = resize(s.via, s.n)
	s.settled = s.settled[:0]
	s.scan(root)
	nearest := s.relax(root, 0)
	for s.holder[nearest] != unassigned {
		s.open[nearest] = false
		s.settled = append(s.settled, nearest)
		row := s.holder[nearest]
		s.scan(row)
		nearest = s.relax(row, s.distances[nearest]+s.profits[nearest])
	}
	for _, j := range s.settled {
		s.columns[j] -= s.distances[nearest] - s.distances[j]
	}
	for col := nearest; col != unassigned; {
		row := s.via[col]
		s.holder[col] = row
		col, s.perm[row] = s.perm[row], col
	}
}

// relax offers each open column at base less the row's profit, and returns the nearest.
func (s *small) relax(row int, base float64) (nearest int) {
	least := math.Inf(1)
	for j, open := range s.open {
		if !open {
			continue
		}
		if distance := base - s.profits[j]; distance < s.distances[j] {
			s.distances[j] = distance
			s.via[j] = row
		}
		if s.distances[j] < least {
			least = s.distances[j]
			nearest = j
		}
	}
	return nearest
}
