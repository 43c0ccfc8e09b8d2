package links

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// gaussian is so many degrees of freedom that Student's t is the Gaussian.
const gaussian = 1 << 20

// Noise is Student's t in m dimensions, centred on 0.
type Noise struct {
	m, freedom int
	// whitener takes rows to unit scale, and LogVolume is −log of its determinant.
	whitener  *mat.Dense
	LogVolume float64
}

// fitNoise estimates the scale from weighted residuals, which are worth so many rows. No column's variance
// is below its floor. The matrix is shrunk towards a multiple of the identity as far as chance explains the
// gap (Opgen-Rhein and Strimmer 2007), so many responses need no more rows than a few.
func fitNoise(residuals *mat.Dense, weights []float64, count float64, freedom int, floors []float64) Noise {
	m := len(floors)
	scatter := lsq.Gram(residuals, weights)
	scatter.Scale(1/floats.Sum(weights), scatter)
	logs := make([]float64, m)
	for c, floor := range floors {
		logs[c] = math.Log(max(scatter.At(c, c), floor))
	}
	whitener := lsq.InverseRoot(shrunkCorrelations(scatter, logs, count))
	shrinkToMean(logs, 2/count)
	s := Noise{m: m, freedom: freedom, whitener: whitener}
	for c, log := range logs {
		floats.Scale(math.Exp(-log/2), whitener.RawRowView(c))
		s.LogVolume -= math.Log(whitener.At(c, c))
	}
	return s
}

func shrunkCorrelations(scatter *mat.Dense, logVariances []float64, count float64) *mat.Dense {
	const least = 1e-10 // Responses that are exactly collinear need this much.
	m := len(logVariances)
	correlations := mat.NewDense(m, m, nil)
	var chance, total float64
	for c := range m {
		for d := range c {
			r := scatter.At(c, d) * math.Exp(-(logVariances[c]+logVariances[d])/2)
			correlations.Set(c, d, r)
			correlations.Set(d, c, r)
			chance += (1 - r*r) * (1 - r*r) / count
			total += r * r
		}
	}
	correlations.Scale(min(kept(chance, total), 1-least), correlations)
	for c := range m {
		correlations.Set(c, c, 1)
	}
	return correlations
}

// shrinkToMean is James and Stein's rule, for values that each have this variance.
func shrinkToMean(values []float64, variance float64) {
	mean, spread := stat.PopMeanVariance(values, nil)
	m := float64(len(values))
	share := kept((m-1)*variance, m*spread)
	for c, v := range values {
		values[c] = mean + share*(v-mean)
	}
}

// kept is the share of a sum of squares that chance does not explain.
func kept(chance, total float64) float64 {
	if total <= chance {
		return 0
	}
	return 1 - chance/total
}

// Whiten returns the rows in units of the noise.
func (s Noise) Whiten(rows *mat.Dense) *mat.Dense { return lsq.Mul(rows, s.whitener) }

// Stretched has its variance multiplied by a factor.
func (s Noise) Stretched(factor float64) Noise {
	var whitener mat.Dense
	whitener.Scale(1/math.Sqrt(factor), s.whitener)
	s.whitener = &whitener
	s.LogVolume += float64(s.m) / 2 * math.Log(factor)
	return s
}

// LogDensity returns the log density as a function of a whitened row's squared length.
func (s Noise) LogDensity() func(square float64) float64 {
	m, freedom := float64(s.m), float64(s.freedom)
	above, _ := math.Lgamma((freedom + m) / 2)
	below, _ := math.Lgamma(freedom / 2)
	peak := above - below - m/2*math.Log(freedom*math.Pi) - s.LogVolume
	return func(square float64) float64 { return peak - (freedom+m)/2*math.Log(1+square/freedom) }
}

// Relative is the density at one squared length over that at a shorter one.
func (s Noise) Relative(square, shorter float64) float64 {
	freedom := float64(s.freedom)
	return s.power((freedom + shorter) / (freedom + square))
}

// power raises a number from 0 to 1 to the density's exponent, (ν + m)/2, several times faster than math.Pow.
func (s Noise) power(x float64) float64 {
	const negligible = 1e-30
	const logNegligible = -69
	twice := s.freedom + s.m
	// Since log x ≤ x − 1, this spares most pairs of rows the loop.
	if float64(twice)/2*(x-1) < logNegligible {
		return 0
	}
	power := 1.0
	if twice&1 == 1 {
		power = math.Sqrt(x)
	}
	for bits := twice >> 1; bits > 0; bits >>= 1 {
		if x < negligible {
			return 0
		}
		if bits&1 == 1 {
			power *= x
		}
		x *= x
	}
	return power
}

// discount is the weight that the tails give to a residual of this squared length.
func (s Noise) discount(square float64) float64 {
	return float64(s.freedom+s.m) / (float64(s.freedom) + square)
}

// leastVariances has a floor for each column's noise. It is that of rounding, as the ties among the rows
// with a weight show it, or else that of floating point.
func leastVariances(columns []tally, weights []float64) []float64 {
	const precision, leastPower = 1e-18, 1e-200
	n := len(weights)
	floors := make([]float64, len(columns))
	for c, t := range columns {
		seen := make([]bool, len(t.values))
		var power float64
		for i, k := range t.of {
			power += t.values[k] * t.values[k] / float64(n)
			if seen[k] && weights[i] > 0 {
				floors[c] += t.gap(int(k)) * t.gap(int(k)) / 12 / float64(n)
			}
			seen[k] = true
		}
		floors[c] = max(floors[c], precision*(power+leastPower))
	}
	return floors
}

// gap is the distance from one of the values to the nearest other, or 0 if there is none.
func (t tally) gap(k int) float64 {
	gap := t.values[len(t.values)-1] - t.values[0]
	if k > 0 {
		gap = t.values[k] - t.values[k-1]
	}
	if k+1 < len(t.values) {
		gap = min(gap, t.values[k+1]-t.values[k])
	}
	return gap
}
