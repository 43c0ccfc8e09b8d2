package lsq

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// maxGramCondition keeps the error of the normal equations near 1e-10.
const maxGramCondition = 1e6

// cholesky solves the normal equations: fast, but it squares the condition number.
type cholesky struct {
	x *mat.Dense
	w *mat.Dense // p×p, with W·Wᵀ = (XᵀX)⁻¹
}

// newCholesky reports false if x is too ill-conditioned for this method.
func newCholesky(x *mat.Dense) (*cholesky, bool) {
	g := gram(x)
	p := g.SymmetricDim()
	scales := make([]float64, p)
	for j := range scales {
		if square := g.At(j, j); !(square > 1e-250 && square < 1e250) {
			return nil, false
		}
		scales[j] = 1 / math.Sqrt(g.At(j, j))
	}
	for i := range p {
		for j := i; j < p; j++ {
			g.SetSym(i, j, g.At(i, j)*scales[i]*scales[j])
		}
	}
	var factor mat.Cholesky
	if !factor.Factorize(g) || factor.Cond() > maxGramCondition {
		return nil, false
	}
	var inverse mat.TriDense
	if inverse.InverseTri(factor.RawU()) != nil {
		return nil, false
	}
	return &cholesky{x: x, w: arrange(mat.DenseCopyOf(&inverse), nil, scales)}, true
}

func (c *cholesky) solve(y *mat.Dense) *mat.Dense {
	return Mul(c.w, Mul(c.w.T(), Mul(c.x.T(), y)))
}

func (c *cholesky) basis() *mat.Dense { return Mul(c.x, c.w) }

func (c *cholesky) rank() int { return c.w.RawMatrix().Cols }
