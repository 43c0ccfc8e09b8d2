package mixture

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

const (
	sampledRows = 128
	// gaussianShare is a floor under the sampled density, which is far too low where
	// the noise is small against the gaps between the sampled rows.
	gaussianShare = 1e-3
)

// movedDensity is the log density of each row of Y, were it to belong to another row of X.
type movedDensity struct {
	logs, gaussian []float64
	// order is a random order of the rows, of which any first few are a sample.
	order []int
}

// newMovedDensity is a Gaussian with Y's mean and covariance, which suits Gaussian noise.
func newMovedDensity(y *mat.Dense, least floor, rng *rand.Rand) *movedDensity {
	n, _ := y.Dims()
	centred, mean := mat.DenseCopyOf(y), columnMeans(y)
	for i := range n {
		floats.Sub(centred.RawRowView(i), mean)
	}
	spread := fitNoise(centred, slices.Repeat([]float64{1}, n), float64(n), 0, least)
	logs, logDensity := squaredLengths(spread.whiten(centred)), spread.logDensity()
	for i, square := range logs {
		logs[i] = logDensity(square)
	}
	return &movedDensity{logs: logs, gaussian: slices.Clone(logs), order: rng.Perm(n)}
}

// update averages Student-t noise over a sample of other rows' fitted values.
func (d *movedDensity) update(y, fitted *mat.Dense, noise noise) {
	sample := d.order[:min(sampledRows, len(d.order))]
	centres, df, logDensity := noise.whiten(pick(fitted, sample)), float64(noise.df), noise.logDensity()
	eachDistance(noise.whiten(y), centres, func(i int, squares []float64) {
		others := float64(len(sample))
		if own := slices.Index(sample, i); own >= 0 {
			squares[own], others = math.Inf(1), others-1
		}
		nearest, sum := floats.Min(squares), 0.0
		for _, square := range squares {
			sum += halfPower((df+nearest)/(df+square), noise.df+noise.m)
		}
		d.logs[i] = max(logDensity(nearest)+math.Log(sum/others), d.gaussian[i]+math.Log(gaussianShare))
	})
}

// halfPower is x^(k/2), several times faster than math.Pow.
func halfPower(x float64, k int) float64 {
	power := 1.0
	if k&1 == 1 {
		power = math.Sqrt(x)
	}
	for k >>= 1; k > 0; k, x = k>>1, x*x {
		if k&1 == 1 {
			power *= x
		}
	}
	return power
}

// eachDistance visits each row with its squared distances to the centres.
func eachDistance(rows, centres *mat.Dense, visit func(i int, squares []float64)) {
	const block = 96
	n, m := rows.Dims()
	rowSquares, centreSquares, columns := squaredLengths(rows), squaredLengths(centres), mat.DenseCopyOf(centres.T())
	for first := 0; first < n; first += block {
		products := lsq.Mul(rows.Slice(first, min(first+block, n), 0, m), columns)
		for i := first; i < min(first+block, n); i++ {
			squares := products.RawRowView(i - first)
			for j, product := range squares {
				// A short distance between long rows has cancelled, and is taken again.
				if squares[j] = rowSquares[i] + centreSquares[j] - 2*product; squares[j] < 1e-9*rowSquares[i] {
					squares[j] = math.Pow(floats.Distance(rows.RawRowView(i), centres.RawRowView(j), 2), 2)
				}
			}
			visit(i, squares)
		}
	}
}

func pick(m *mat.Dense, rows []int) *mat.Dense {
	picked := mat.NewDense(len(rows), m.RawMatrix().Cols, nil)
	for t, i := range rows {
		picked.SetRow(t, m.RawRowView(i))
	}
	return picked
}
