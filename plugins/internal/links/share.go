package links

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Signal is the R² of a Gaussian pair that would tell as much about a link as the right rows do: their
// mean log ratio is the mutual information of X and Y.
func (f *Fit) Signal() float64 {
	var information float64
	for i, w := range f.Right {
		information += w * math.Log(f.Ratios[i])
	}
	return 1 - math.Exp(-2*information/floats.Sum(f.Right))
}

// Strays is the share of links that a model's tails may misjudge either way. Right links may lie beyond them, and
// tails that are too heavy hide wrong ones.
const Strays = 0.01

// Interval is the likelihood interval for the share. The likelihood holds the ratios fixed, and is
// flattened by the part of its information that goes to estimating them. On a long file the working models
// disagree by more than that, and the interval then has the variance between them. Its lower end allows for Strays.
func (f *Fit) Interval(level float64) (low, high float64) {
	const steps = 1 << 16
	share := f.Prior.Share()
	critical := distuv.ChiSquared{K: 1}.Quantile(level)
	least := f.Prior.Gain(f.Ratios) - critical/2/f.leftInformation()
	excluded := func(other float64) bool { return !(f.Prior.At(other).Gain(f.Ratios) >= least) }
	end := func(bound float64) float64 {
		if !excluded(bound) {
			return bound
		}
		at := func(step int) float64 { return share + (bound-share)*float64(step)/steps }
		return at(sort.Search(steps, func(step int) bool { return step > 0 && excluded(at(step)) }))
	}
	var between float64
	for weight, right := range f.Opinions {
		between += weight * math.Pow(1-stat.Mean(right, nil)-share, 2)
	}
	margin, most := math.Sqrt(critical*between), max(f.Prior.Most(), share)
	return max(min(end(0), share-margin)-Strays, 0), min(max(end(most), share+margin), most)
}

// Ceiling is an upper confidence limit for the share that holds whether or not the models do.
//
// A wrong link is a random pair from its block. So if a share λ of random pairs has a ratio under some
// value, at least α·λ of the links do too (Storey 2002; Blanchard, Lee and Scott 2010). The value is the one
// at which the models expect the lowest limit, since choosing by the links themselves would cheat.
func (f *Fit) Ceiling(level float64) float64 {
	if f.Evidence() <= 0 { // The ratios may then be high only because EM picked their rows.
		return f.prior.Most()
	}
	if f.random == nil {
		f.random = f.randomRatios()
	}
	random := f.random
	n, share := float64(f.Rows()), f.Prior.Share()
	limit := func(count float64, pairs int) float64 {
		if count >= n {
			return 1
		}
		return distuv.Beta{Alpha: count + 1, Beta: n - count}.Quantile(level) * float64(len(random)) / float64(pairs)
	}
	// The cuts are spaced by a fifth, from a hundredth of the pairs on, and never part equal ratios.
	best, lowest := len(random), math.Inf(1)
	var expected float64
	for pairs, next := 1, len(random)/100; pairs < len(random); pairs++ {
		expected += n * ((1-share)*random[pairs-1] + share) / float64(len(random))
		if pairs >= next && random[pairs] > random[pairs-1] {
			if own := limit(expected, pairs); own < lowest {
				best, lowest = pairs, own
			}
			next = pairs + pairs/5
		}
	}
	count := floats.Count(func(ratio float64) bool { return ratio <= random[best-1] }, f.Ratios)
	return min(limit(float64(count), best), f.prior.Most())
}

// randomRatios are those of the rows with other rows of their blocks as partners, in rising order.
func (f *Fit) randomRatios() (ratios []float64) {
	const enough = 20_000
	rng := rand.New(rand.NewPCG(f.Seed, 1))
	partners := make([]int, f.Rows())
	for len(ratios) < enough {
		for _, block := range f.Blocks {
			for t, i := range block {
				partners[i] = rng.IntN(f.Rows())
				if len(block) > 1 {
					partners[i] = block[(t+1+rng.IntN(len(block)-1))%len(block)]
				}
			}
		}
		ratios = append(ratios, f.mixed(func(m *model) []float64 { return m.ratiosWith(partners) })...)
	}
	slices.Sort(ratios)
	return ratios
}
