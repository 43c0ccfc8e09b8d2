package synth

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
)

// respond replaces each linear predictor by a response with the family's mean. A gamma response has sigma as its
// coefficient of variation, and so has a count's rate, which makes the counts negative binomial.
func respond(rng *rand.Rand, y *mat.Dense, family *data.Family, sigma float64) {
	y.Apply(func(_, _ int, linear float64) float64 {
		mean := family.Mean(linear)
		if family.Name == framework.Binomial {
			return math.Floor(mean + rng.Float64())
		}
		if variance := sigma * sigma; variance > 0 {
			mean *= max(gamma(rng, 1/variance)*variance, math.SmallestNonzeroFloat32)
		}
		if family.Name == framework.Poisson {
			return poisson(rng, mean)
		}
		return mean
	}, y)
}

// gamma is Marsaglia and Tsang's method. Like poisson, it is kept here so that no library update can change the stream.
func gamma(rng *rand.Rand, shape float64) float64 {
	if shape < 1 {
		return gamma(rng, shape+1) * math.Pow(1-rng.Float64(), 1/shape)
	}
	d := shape - 1.0/3
	for {
		z := rng.NormFloat64()
		v := math.Pow(1+z/math.Sqrt(9*d), 3)
		if v > 0 && math.Log(1-rng.Float64()) <= z*z/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}

// poisson counts the arrivals of a process of rate 1 up to the mean. It leaps over many at a time, as far as is
// sure, by six standard deviations, to fall short.
func poisson(rng *rand.Rand, mean float64) (count float64) {
	const exactCounts = 1 << 53
	if !(mean < exactCounts) {
		return mean
	}
	for left := mean; ; {
		arrivals := max(math.Floor(left-6*math.Sqrt(left)), 1)
		left -= gamma(rng, arrivals)
		if left < 0 {
			return count + arrivals - 1
		}
		count += arrivals
	}
}
