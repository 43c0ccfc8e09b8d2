package assign

import (
	"math"
	"slices"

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
	// cachedRows is a number of rows that stay in the first-level cache.
	cachedRows = 32
)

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

// largest returns the greatest magnitude, or NaN. Comparing bits needs no branch.
func largest(m *mat.Dense) float64 {
	var even, odd uint64
	for i := range m.RawMatrix().Rows {
		row := m.RawRowView(i)
		for c := 1; c < len(row); c += 2 {
			even = max(even, math.Float64bits(row[c-1])<<1)
			odd = max(odd, math.Float64bits(row[c])<<1)
		}
		even = max(even, math.Float64bits(row[len(row)-1])<<1)
	}
	return math.Float64frombits(max(even, odd) >> 1)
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
	raw := given.RawMatrix()
	for first := 0; first < n; first += cachedRows {
		count := min(cachedRows, n-first)
		for c := range k {
			from, to := raw.Data[first*raw.Stride+c:], f.rows[first*k+c:(first+count)*k]
			sum, squares := centreColumn(to, from, k, raw.Stride, scale, centre[c], reach[c])
			f.mean[c] += sum
			f.spread[c] += squares
		}
	}
	for c := range k {
		f.mean[c] /= float64(n)
		f.spread[c] = math.Sqrt(max(0, f.spread[c]/float64(n)-f.mean[c]*f.mean[c]))
	}
}

// centreColumn scales and centres values that lie so many steps apart. It returns their sum and that of
// their squares, with outliers pulled in to the reach. Going by column keeps all these in registers.
//
//go:noinline
func centreColumn(to, from []float64, toStep, fromStep int, scale, centre, reach float64) (sum, squares float64) {
	limit := reach * reach
	for i, j := 0, 0; uint(i) < uint(len(to)); i, j = i+toStep, j+fromStep {
		v := from[j]*scale - centre
		to[i] = v
		square := v * v
		if square > limit {
			v, square = math.Copysign(reach, v), limit
		}
		sum += v
		squares += square
	}
	return sum, squares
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
