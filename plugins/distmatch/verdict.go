package distmatch

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/plugins/internal/whiten"
)

// These constants were set by trial.
const (
	// There is a fine feature for every rowsPerFeature rows, up to mostFine.
	rowsPerFeature = 3
	mostFine       = 96
	// The noise shares that are tried fall from 1 by the factor noiseStep, down to leastNoise.
	noiseStep  = 2.5
	leastNoise = 1e-18
	// A find is polished under the noise that it suggests, until that stops falling, or so many times.
	maxPolishes = 8
)

// chanceVariance is that of a gap between two unrelated samples.
const chanceVariance = 2

// find is a minimum with its standing.
type find struct {
	b []float64
	// logOdds is the log Bayes factor of b's neighbourhood, against y being unrelated to X.
	logOdds float64
	// spread is the root of the expected squared error of b, if it is the right minimum.
	spread float64
}

// judge weighs minima by the fine features. At the true b, with a share s of y noise, a gap has the
// variance s·E[φ′²] until that nears the variance between unrelated samples.
type judge struct {
	*descent
	// roughness is E[φ′²] for each gap, and chance its variance if y is unrelated to X.
	roughness, chance []float64
}

func newJudge(p *problem) *judge {
	n := float64(len(p.y))
	j := &judge{descent: newDescent(p, fineFeatures(p.y, min(1+len(p.y)/rowsPerFeature, mostFine)))}
	j.roughness = make([]float64, len(j.gaps))
	// The counts are still those of y, from which the target was taken.
	for cell, count := range entries(j.counts) {
		for k, slope := range j.features.slopes.RawRowView(cell) {
			j.roughness[k] += count / n * slope * slope
		}
	}
	j.chance = slices.Repeat([]float64{chanceVariance}, len(j.gaps))
	for e, y := range p.sumsY {
		sum := p.sumsQ.RawRowView(e)
		// Noise also changes the length of y, and so shifts an equation in proportion to its value.
		j.roughness[j.count()+e] = 1 + y*y/n
		j.chance[j.count()+e] = y*y + floats.Dot(sum, sum)/float64(len(sum))
	}
	return j
}

// variance is that of a gap at the true b.
func (j *judge) variance(k int, noise float64) float64 {
	variance := noise * j.roughness[k]
	if k >= j.count() { // Noise lengthens y by half its share, which no b of unit length can follow.
		shift := noise / 2 * j.sumsY[k-j.count()]
		variance += shift * shift
	}
	return 1 / (1/max(variance, leastNoise) + 1/j.chance[k])
}

// likeliestNoise returns the share under which the gaps at b are likeliest, and the log of their
// likelihood over that of chance.
func (j *judge) likeliestNoise(b []float64) (best, logRatio float64) {
	for k := range j.weights {
		j.weights[k] = 1
	}
	j.measure(b)
	logRatio = math.Inf(-1)
	// Far past the peak the likelihood only falls.
	const hopeless = 20
	for noise, own := 1.0, 0.0; noise >= leastNoise && own >= logRatio-hopeless; noise /= noiseStep {
		own = 0
		for k, gap := range j.gaps {
			variance := j.variance(k, noise)
			own += (gap*gap*(1/j.chance[k]-1/variance) + math.Log(j.chance[k]/variance)) / 2
		}
		if own > logRatio {
			best, logRatio = noise, own
		}
	}
	return best, logRatio
}

func (j *judge) weighFor(noise float64) {
	for k := range j.weights {
		j.weights[k] = math.Sqrt(1/j.variance(k, noise) - 1/j.chance[k])
	}
}

// weigh polishes a copy of b, and integrates the likelihood around it by Laplace's method.
func (j *judge) weigh(rough []float64) find {
	f := find{b: slices.Clone(rough)}
	noise, logRatio := j.likeliestNoise(f.b)
	for range maxPolishes {
		j.weighFor(noise)
		j.descend(f.b)
		before := noise
		noise, logRatio = j.likeliestNoise(f.b)
		if noise >= before {
			break
		}
	}
	j.weighFor(noise)
	j.measure(f.b)
	j.differentiate()
	logShare, spread := neighbourhood(j.curvature)
	f.logOdds = logRatio + logShare
	f.spread = spread
	return f
}

// neighbourhood returns the log of the share of the sphere that a Gaussian of this curvature covers,
// and that Gaussian's spread.
func neighbourhood(curvature *mat.Dense) (logShare, spread float64) {
	precisions, _ := whiten.Eigen(curvature)
	if precisions == nil {
		return math.Inf(-1), math.Inf(1)
	}
	p := float64(len(precisions))
	logGamma, _ := math.Lgamma(p / 2)
	logShare = logGamma - math.Ln2 - p/2*math.Log(math.Pi)
	// The least is along b itself. A direction that the gaps leave free has the sphere's own precision.
	for _, precision := range precisions[1:] {
		precision = max(precision, 0) + p
		logShare += math.Log(2*math.Pi/precision) / 2
		spread += 1 / precision
	}
	return logShare, math.Sqrt(spread)
}
