package data

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Signature is one number that stands for the problem. Unlike a hash, it hardly moves when another
// processor rounds the entries differently. Records store it, so it must stay as it is.
func (p *Problem) Signature() (signature float64) {
	var trusted []int
	for row, isTrusted := range p.Trusted() {
		if isTrusted {
			trusted = append(trusted, row+1)
		}
	}
	parts := [][]float64{
		entries(p.X), entries(p.Y), entries(p.B), entries(p.Side[framework.LinkScores]), {p.Sigma},
		entries(wire.Column(p.Permutation)), p.Numbers(framework.Blocks), entries(wire.Column(trusted)),
	}
	for _, perm := range p.ColumnPermutations {
		parts = append(parts, entries(wire.Column(perm)))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Extras)) {
		parts = append(parts, p.Extras[name].Values)
	}
	for i, part := range parts {
		signature += sizeAndDirection(part, rand.NewPCG(uint64(i), 0))
	}
	return signature
}

// sizeAndDirection changes by about δ when a share δ of the vector does, whatever its units.
func sizeAndDirection(values []float64, source *rand.PCG) float64 {
	norm := floats.Norm(values, 2)
	if norm == 0 || math.IsNaN(norm) {
		return 0
	}
	weight := func() float64 { return float64(source.Uint64())/(1<<63) - 1 }
	sum := weight() * math.Log(norm)
	for _, v := range values {
		sum += weight() * v / norm
	}
	return sum
}

func entries(m *mat.Dense) []float64 {
	if m == nil {
		return nil
	}
	return mat.DenseCopyOf(m).RawMatrix().Data
}
