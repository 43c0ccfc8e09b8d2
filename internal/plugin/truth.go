package plugin

import (
	"math"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// The truth is the answer itself, which a user's own file cannot supply. The protocol has a field for
// each part, both to ask for it and to send it.
var (
	B           = &Input{Name: "b", Argument: "B", Symbol: "B", Truth: true}
	Permutation = &Input{Name: "permutation", Argument: "permutation", Symbol: "Π", Truth: true}
	Sigma       = &Input{Name: "sigma", Argument: "sigma", Symbol: "σ", Truth: true}
	H           = &Input{Name: "h", Argument: "h", Symbol: "h", Truth: true}
)

// Needs is the truth among the inputs, as a description asks for it.
func (t Told) Needs() *wire.Needs {
	return &wire.Needs{B: t.Has(B), Permutation: t.Has(Permutation), Sigma: t.Has(Sigma), H: t.Has(H)}
}

func needed(n *wire.Needs) map[*Input]bool {
	return map[*Input]bool{B: n.GetB(), Permutation: n.GetPermutation(), Sigma: n.GetSigma(), H: n.GetH()}
}

// known says which parts of the truth a problem has.
func known(p *data.Problem) map[*Input]bool {
	return map[*Input]bool{B: p.B != nil, Permutation: p.Links() != nil, Sigma: !math.IsNaN(p.Sigma), H: p.H >= 0}
}

// truthOf has the parts that are told, as far as the problem has them.
func (t Told) truthOf(p *data.Problem) *wire.Truth {
	truth := &wire.Truth{}
	if t.Has(B) {
		truth.B = wire.NewMatrix(p.B)
	}
	if t.Has(Permutation) {
		truth.Permutation = wire.NewPermutation(p.Permutation)
		truth.ColumnPermutations = wire.NewPermutations(p.ColumnPermutations)
	}
	if t.Has(Sigma) && !math.IsNaN(p.Sigma) {
		truth.Sigma = new(p.Sigma)
	}
	if t.Has(H) {
		truth.H = new(int64(p.H))
	}
	return truth
}
