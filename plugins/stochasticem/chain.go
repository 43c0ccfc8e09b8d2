package stochasticem

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
)

// These are its authors' settings: a chain has at least leastSwaps, and is sampled samplesPerSweep times in n of them.
const leastSwaps, samplesPerSweep = 100, 10

func swapsFor(n int) int { return max(int(float64(n)*math.Log(float64(n))), leastSwaps) }

// average runs a chain that starts from the rows as they stand, and proposes to swap the responses of two rows
// of a part. It returns the mean response that each row of fitted has over the second half of the chain.
func average(d *given.Data, y, fitted *mat.Dense, variance float64, rng *rand.Rand) *mat.Dense {
	n, m := y.Dims()
	swaps, period := swapsFor(n), (n+samplesPerSweep-1)/samplesPerSweep
	held := assign.Identity(n)
	sum, samples := mat.NewDense(n, m, nil), 0.0
	for step := range swaps {
		i := rng.IntN(n)
		part := d.Parts[d.PartOf(i)]
		j := part[rng.IntN(len(part))]
		// The log-likelihood falls by loss/σ², and an exponential draw exceeds that with Metropolis's chance.
		if loss(y.RawRowView(held[i]), y.RawRowView(held[j]), fitted.RawRowView(i), fitted.RawRowView(j)) <
			variance*rng.ExpFloat64() {
			held[i], held[j] = held[j], held[i]
		}
		if sampled := step + 1 - swaps/2; sampled > 0 && sampled%period == 0 {
			for row, response := range held {
				floats.Add(sum.RawRowView(row), y.RawRowView(response))
			}
			samples++
		}
	}
	sum.Scale(1/samples, sum)
	return sum
}

// loss is half of what the squared residuals gain if two responses swap their fitted values.
func loss(y, otherY, fitted, otherFitted []float64) (sum float64) {
	for c := range y {
		sum += (y[c] - otherY[c]) * (fitted[c] - otherFitted[c])
	}
	return sum
}
