package assign

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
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

// largest returns the greatest magnitude, to about six digits. It is not finite if any value is not.
func largest(m *mat.Dense) (size float64) {
	raw := m.RawMatrix()
	if raw.Stride == raw.Cols {
		return kernel.Magnitude(raw.Data[:raw.Rows*raw.Cols])
	}
	for i := range raw.Rows {
		size = max(size, kernel.Magnitude(m.RawRowView(i)))
	}
	return size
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
	centre, reach := typical(given, scale)
	f.centre = centre
	values := given.RawMatrix().Data
	if given.RawMatrix().Stride != k {
		values = f.rows
		mat.NewDense(n, k, values).Copy(given)
	}
	// The tallies' lanes cover a whole number of rows.
	tallies := make([]kernel.Tally, k)
	for i := range k * kernel.TallyLanes {
		tally, lane := &tallies[i/kernel.TallyLanes], i%kernel.TallyLanes
		tally.Centre[lane], tally.Reach[lane] = centre[i%k], reach[i%k]
	}
	kernel.Centre(f.rows, values[:n*k], scale, tallies)
	for i := range k * kernel.TallyLanes {
		tally, lane := &tallies[i/kernel.TallyLanes], i%kernel.TallyLanes
		f.mean[i%k] += tally.Sum[lane] / float64(n)
		f.spread[i%k] += tally.Squares[lane] / float64(n)
	}
	for c, mean := range f.mean {
		f.spread[c] = math.Sqrt(max(0, f.spread[c]-mean*mean))
	}
}

// typical returns each column's median over a few rows, and the distance from it
// beyond which a value is an outlier, both times the scale.
func typical(m *mat.Dense, scale float64) (centre, reach []float64) {
	n, k := m.Dims()
	centre, reach = make([]float64, k), make([]float64, k)
	var sample [sampleRows]float64
	for c := range k {
		for t := range sample {
			sample[t] = scale * m.At(scattered(t, n), c)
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
