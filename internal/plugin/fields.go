package plugin

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/wire"
)

// field is where the first release's protocol has an input. Plugins built then look only there.
type field struct {
	need func(*wire.Needs) *bool
	put  func(*wire.Truth, *mat.Dense)
	take func(*wire.Truth) *wire.Matrix
}

var (
	bField = &field{
		need: func(n *wire.Needs) *bool { return &n.B },
		put:  func(t *wire.Truth, b *mat.Dense) { t.B = wire.NewMatrix(b) },
		take: (*wire.Truth).GetB,
	}
	permutationField = &field{
		need: func(n *wire.Needs) *bool { return &n.Permutation },
		put: func(t *wire.Truth, column *mat.Dense) {
			t.Permutation = &wire.Permutation{Rows: make([]int64, column.RawMatrix().Rows)}
			for i, row := range column.RawMatrix().Data {
				t.Permutation.Rows[i] = int64(row)
			}
		},
		take: func(t *wire.Truth) *wire.Matrix { return wire.NewMatrix(wire.Column(t.GetPermutation().Ints())) },
	}
	sigmaField = &field{
		need: func(n *wire.Needs) *bool { return &n.Sigma },
		put:  func(t *wire.Truth, sigma *mat.Dense) { t.Sigma = new(sigma.At(0, 0)) },
		take: func(t *wire.Truth) *wire.Matrix { return optional(t.Sigma) },
	}
	hField = &field{
		need: func(n *wire.Needs) *bool { return &n.H },
		put:  func(t *wire.Truth, h *mat.Dense) { t.H = new(int64(h.At(0, 0))) },
		take: func(t *wire.Truth) *wire.Matrix { return optional(t.H) },
	}
)

func optional[T float64 | int64](v *T) *wire.Matrix {
	if v == nil {
		return nil
	}
	return wire.NewMatrix(Single(float64(*v)))
}
