package mixture

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// These constants were set by trial.
const (
	// sampledRows is the number of fitted values that stand for all, which keeps EM linear in n.
	sampledRows = 128
	// gaussianShare is a floor under the sampled density, which is far too low where
	// the noise is small against the gaps between the sampled rows.
	gaussianShare = 1e-3
	// blockRows is the number of rows whose distances are held at once.
	blockRows = 96
	// A squared distance under this share of a row's squared length has cancelled too many digits.
	cancelled = 1e-9
)

// movedDensity is the log density of each row of Y, were it to belong to another row of X.
type movedDensity struct {
	logs []float64
	// gaussian keeps the first logs, as a floor under later ones.
	gaussian []float64
	// order is a random order of the rows, of which any first few are a sample.
	order []int
}

// newMovedDensity is a Gaussian with Y's mean and covariance, which suits Gaussian noise.
func newMovedDensity(y *mat.Dense, least floor, rng *rand.Rand) *movedDensity {
	n, _ := y.Dims()
	centred := mat.DenseCopyOf(y)
	mean := columnMeans(y)
	for i := range n {
		floats.Sub(centred.RawRowView(i), mean)
	}
	spread := fitNoise(centred, slices.Repeat([]float64{1}, n), float64(n), 0, least)
	logDensity := spread.logDensity()
	logs := make([]float64, n)
	for i, square := range squaredLengths(spread.whiten(centred)) {
		logs[i] = logDensity(square)
	}
	return &movedDensity{logs: logs, gaussian: slices.Clone(logs), order: rng.Perm(n)}
}

// update averages Student-t noise over a sample of other rows' fitted values.
func (d *movedDensity) update(y, fitted *mat.Dense, noise noise) {
	sample := d.order[:min(sampledRows, len(d.order))]
	centres := noise.whiten(pick(fitted, sample))
	df := float64(noise.df)
	logDensity := noise.logDensity()
	eachDistance(noise.whiten(y), centres, func(i int, squares []float64) {
		others := float64(len(sample))
		own := slices.Index(sample, i)
		if own >= 0 { // A moved row does not belong to its own fitted value.
			squares[own] = math.Inf(1)
			others--
		}
		// Densities are taken relative to the nearest centre's, so that they cannot all vanish.
		nearest := floats.Min(squares)
		sum := 0.0
		for _, square := range squares {
			sum += halfPower((df+nearest)/(df+square), noise.df+noise.m)
		}
		sampled := logDensity(nearest) + math.Log(sum/others)
		d.logs[i] = max(sampled, d.gaussian[i]+math.Log(gaussianShare))
	})
}

// halfPower is x^(k/2), several times faster than math.Pow.
func halfPower(x float64, k int) float64 {
	power := 1.0
	if k&1 == 1 {
		power = math.Sqrt(x)
	}
	for bits := k >> 1; bits > 0; bits >>= 1 {
		if bits&1 == 1 {
			power *= x
		}
		x *= x
	}
	return power
}

// eachDistance visits each row with its squared distances to the centres, which it takes
// as ‖a‖² + ‖b‖² − 2⟨a, b⟩ so that a matrix product does the work. Visit may overwrite them.
func eachDistance(rows, centres *mat.Dense, visit func(i int, squares []float64)) {
	n, m := rows.Dims()
	rowSquares, centreSquares := squaredLengths(rows), squaredLengths(centres)
	columns := mat.DenseCopyOf(centres.T())
	for first := 0; first < n; first += blockRows {
		end := min(first+blockRows, n)
		products := lsq.Mul(rows.Slice(first, end, 0, m), columns)
		for i := first; i < end; i++ {
			squares := products.RawRowView(i - first)
			for j, product := range squares {
				squares[j] = rowSquares[i] + centreSquares[j] - 2*product
				// A short distance between long rows has cancelled, and is taken again.
				if squares[j] < cancelled*rowSquares[i] {
					squares[j] = math.Pow(floats.Distance(rows.RawRowView(i), centres.RawRowView(j), 2), 2)
				}
			}
			visit(i, squares)
		}
	}
}

// pick copies the given rows of m.
func pick(m *mat.Dense, rows []int) *mat.Dense {
	picked := mat.NewDense(len(rows), m.RawMatrix().Cols, nil)
	for t, i := range rows {
		picked.SetRow(t, m.RawRowView(i))
	}
	return picked
}
