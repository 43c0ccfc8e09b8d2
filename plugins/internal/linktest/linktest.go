// Package linktest makes mislinked problems for the tests of the mixture's parts.
package linktest

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/plugins/internal/given"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
)

// File has two standard Gaussian predictors and one response, with an intercept and intervals at 95%.
type File struct {
	framework.Problem
	// Linked is Y on the right links, and Perm has each row's true partner.
	Linked *mat.Dense
	Perm   []int
}

// New gives the first rows, up to a share of them, each other's responses.
func New(seed uint64, n int, share float64, response func(rng *rand.Rand, a, b float64) float64) File {
	rng := rand.New(rand.NewPCG(seed, 29))
	f := File{Linked: mat.NewDense(n, 1, nil), Perm: make([]int, n)}
	f.X, f.Seed, f.Inputs = mat.NewDense(n, 2, nil), seed, map[string]*mat.Dense{}
	moved := int(share * float64(n))
	for i := range n {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		f.X.SetRow(i, []float64{a, b})
		f.Linked.Set(i, 0, response(rng, a, b))
		f.Perm[i] = i
		if i < moved {
			f.Perm[i] = (i + 1) % moved
		}
	}
	f.Y = rows.Pick(f.Linked, f.Perm)
	f.Tell(framework.Intercept, 1)
	f.Tell(framework.Level, 0.95)
	return f
}

// Linear is y = 1 + 2a − b, with Gaussian noise.
func Linear(sigma float64) func(*rand.Rand, float64, float64) float64 {
	return func(rng *rand.Rand, a, b float64) float64 { return 1 + 2*a - b + sigma*rng.NormFloat64() }
}

// Tell adds an input of one number, or of one for each row.
func (f File) Tell(name string, values ...float64) {
	f.Inputs[name] = mat.NewDense(len(values), 1, values)
}

// TellEach adds an input with a value for each row.
func (f File) TellEach(name string, value func(row int) float64) {
	values := make([]float64, len(f.Perm))
	for i := range values {
		values[i] = value(i)
	}
	f.Tell(name, values...)
}

// Data prepares the problem.
func (f File) Data() *given.Data { return given.New(f.Problem) }

// Target is the user's regression on the right links: the slopes, and then the intercept.
func (f File) Target() []float64 { return f.Data().Full.Solve(f.Linked, nil).RawMatrix().Data }
