package assign

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

type family struct {
	name string
	draw func(rng *rand.Rand, n, k int) Scores
}

func familyNamed(name string) family {
	return families[slices.IndexFunc(families, func(f family) bool { return f.name == name })]
}

// noisy pairs rows with shuffled copies of themselves, under noise that hides many.
func noisy(rng *rand.Rand, rows *mat.Dense, noise float64) Scores {
	n, k := rows.Dims()
	order := rng.Perm(n)
	left := fill(n, k, func(i, j int) float64 { return rows.At(order[i], j) + noise*rng.NormFloat64() })
	return Scores{Left: left, Right: rows}
}

func apart(rows func(rng *rand.Rand, n, k int) *mat.Dense) func(*rand.Rand, int, int) Scores {
	return func(rng *rand.Rand, n, k int) Scores { return Scores{Left: rows(rng, n, k), Right: rows(rng, n, k)} }
}

func entries(entry func(rng *rand.Rand) float64) func(*rand.Rand, int, int) *mat.Dense {
	return func(rng *rand.Rand, n, k int) *mat.Dense {
		return fill(n, k, func(int, int) float64 { return entry(rng) })
	}
}

// around draws rows near randomly chosen centres.
func around(rng *rand.Rand, centres *mat.Dense, n int, spread float64) *mat.Dense {
	count, k := centres.Dims()
	centre := 0
	return fill(n, k, func(_, j int) float64 {
		if j == 0 {
			centre = rng.IntN(count)
		}
		return centres.At(centre, j) + spread*rng.NormFloat64()
	})
}

func clusters(count int, spread float64) func(*rand.Rand, int, int) Scores {
	return func(rng *rand.Rand, n, k int) Scores {
		centres := gaussian(rng, count, k)
		return Scores{Left: around(rng, centres, n, spread), Right: around(rng, centres, n, spread)}
	}
}

var cauchy = entries(func(rng *rand.Rand) float64 { return rng.NormFloat64() / rng.NormFloat64() })

// The first is the yardstick: a Gaussian cell in which recovery fails.
var families = []family{
	{"gaussian", func(rng *rand.Rand, n, k int) Scores { return noisy(rng, gaussian(rng, n, k), 0.6) }},
	{"unrelated", apart(gaussian)},
	{"heavy-tailed", func(rng *rand.Rand, n, k int) Scores { return noisy(rng, cauchy(rng, n, k), 1) }},
	{"heavy-tailed-unrelated", apart(cauchy)},
	{"skewed", func(rng *rand.Rand, n, k int) Scores {
		logNormal := entries(func(rng *rand.Rand) float64 { return math.Exp(rng.NormFloat64()) })
		return Scores{Left: gaussian(rng, n, k), Right: logNormal(rng, n, k)}
	}},
	{"correlated", func(rng *rand.Rand, n, k int) Scores {
		return Scores{Left: gaussian(rng, n, k), Right: lsq.Mul(gaussian(rng, n, k), gaussian(rng, k, k))}
	}},
	{"clustered", clusters(10, 0.05)},
	{"tightly-clustered", clusters(10, 1e-4)},
	{"clustered-noisy", func(rng *rand.Rand, n, k int) Scores {
		return noisy(rng, around(rng, gaussian(rng, 10, k), n, 0.01), 0.3)
	}},
	{"duplicated-often", clusters(7, 0)},
	{"duplicated", clusters(100, 0)},
	{"duplicated-seldom", clusters(700, 0)},
	{"duplicated-right", func(rng *rand.Rand, n, k int) Scores {
		return noisy(rng, around(rng, gaussian(rng, 30, k), n, 0), 0.6)
	}},
	{"duplicated-left", func(rng *rand.Rand, n, k int) Scores {
		return Scores{Left: around(rng, gaussian(rng, 30, k), n, 0), Right: gaussian(rng, n, k)}
	}},
	{"far-from-centred", apart(entries(func(rng *rand.Rand) float64 { return 1e6 + rng.NormFloat64() }))},
	{"integer", apart(entries(func(rng *rand.Rand) float64 { return float64(rng.IntN(7)) }))},
	{"binary", apart(entries(func(rng *rand.Rand) float64 { return float64(rng.IntN(2)) }))},
	{"sparse-term", func(rng *rand.Rand, n, k int) Scores {
		s := noisy(rng, gaussian(rng, n, k), 0.6)
		for i := range n {
			s.Sparse = append(s.Sparse, Entry{i, i, 2}, Entry{i, rng.IntN(n), 3 * rng.NormFloat64()})
		}
		return s
	}},
}
