// Package lsq provides matrix products, and least squares that stays accurate
// when the design is ill-conditioned or short of rank.
//
// Start at [Factorize], which takes X, and [Design.Solve], which takes Y and a permutation
// and returns B. cholesky.go is the fast way, and svd.go takes the designs that it declines.
package lsq

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// Design is a factorised n×p matrix X. Reordering rows does not change XᵀX, so
// one Design serves every permutation.
type Design struct {
	x     *mat.Dense // rows already multiplied by roots
	roots []float64  // square roots of the weights; nil when there are none
	factors
}

// factors write X·Outer = Q, where Q·W has orthonormal columns that span those of X. Least squares
// is then B = Outer·W·Wᵀ·Qᵀ·Y. A nil W or Outer is the identity, and Q is nil at rank 0.
type factors struct {
	q, w, outer *mat.Dense
	p           int  // the columns of X
	failed      bool // X is not finite
}

func (f factors) solve(y *mat.Dense) *mat.Dense {
	if f.q == nil {
		b := mat.NewDense(f.p, y.RawMatrix().Cols, nil)
		if f.failed {
			b.Scale(math.NaN(), b)
		}
		return b
	}
	b := Mul(f.q.T(), y)
	if f.w != nil {
		b = Mul(f.w, Mul(f.w.T(), b))
	}
	if f.outer != nil {
		b = Mul(f.outer, b)
	}
	return b
}

// Factorize prepares least squares on x, which must not change while the Design
// is in use. If x is not finite, every solution is NaN.
func Factorize(x *mat.Dense) *Design {
	if normal, ok := byCholesky(x); ok {
		return &Design{x: x, factors: normal}
	}
	return &Design{x: x, factors: bySVD(x)}
}

// FactorizeWeighted is [Factorize] with a weight of 0 or more for each row of x.
func FactorizeWeighted(x *mat.Dense, weights []float64) *Design {
	roots := make([]float64, len(weights))
	for i, w := range weights {
		roots[i] = math.Sqrt(w)
	}
	design := Factorize(arrange(nil, x, nil, roots))
	design.roots = roots
	return design
}

// Solve returns the p×m matrix B that minimises Σᵢ wⱼ‖Yᵢ − XⱼB‖² with
// j = perm[i]; of several such, the one of least norm. A nil perm is the identity.
//
// Rows of Y may share a row of X, or leave some out. Such a match costs a factorisation
// of its own, whose rank may be lower than [Design.Rank].
func (d *Design) Solve(y *mat.Dense, perm []int) *mat.Dense {
	if !d.oneToOne(y, perm) {
		x, weighted := d.matchedRows(y, perm)
		return Factorize(x).solve(weighted)
	}
	if perm != nil || d.roots != nil {
		scratch := kernel.Borrow()
		defer scratch.Release()
		y = arrange(scratch, y, perm, d.roots)
	}
	return d.solve(y)
}

// Residual returns the norm that Solve minimises, at its solution.
func (d *Design) Residual(y *mat.Dense, perm []int) float64 {
	if !d.oneToOne(y, perm) {
		x, weighted := d.matchedRows(y, perm)
		return Factorize(x).Residual(weighted, nil)
	}
	linked := arrange(nil, y, perm, d.roots)
	return floats.Distance(linked.RawMatrix().Data, Mul(d.x, d.solve(linked)).RawMatrix().Data, 2)
}

// oneToOne reports whether each row of X has exactly one row of Y.
func (d *Design) oneToOne(y *mat.Dense, perm []int) bool {
	n := d.x.RawMatrix().Rows
	if y.RawMatrix().Rows != n {
		return false
	}
	if perm == nil {
		return true
	}
	taken := make([]bool, n)
	for _, j := range perm[:n] {
		if taken[j] {
			return false
		}
		taken[j] = true
	}
	return true
}

// matchedRows returns the row of X for each row of Y, and Y, both under the weights.
func (d *Design) matchedRows(y *mat.Dense, perm []int) (x, weighted *mat.Dense) {
	rows, _ := y.Dims()
	x = mat.NewDense(rows, d.x.RawMatrix().Cols, nil)
	weighted = mat.DenseCopyOf(y)
	for i := range rows {
		j := i
		if perm != nil {
			j = perm[i]
		}
		x.SetRow(i, d.x.RawRowView(j))
		if d.roots != nil {
			floats.Scale(d.roots[j], weighted.RawRowView(i))
		}
	}
	return x, weighted
}

// InverseGram returns the pseudo-inverse of the (weighted) XᵀX.
func (d *Design) InverseGram() *mat.Dense {
	if d.q == nil {
		return mat.NewDense(d.p, d.p, nil)
	}
	root := cmp.Or(d.outer, d.w)
	if d.outer != nil && d.w != nil {
		root = Mul(d.outer, d.w)
	}
	return Mul(root, root.T())
}

// Rank is the numerical rank of X. The units of its columns do not affect it.
func (d *Design) Rank() int {
	if d.q == nil {
		return 0
	}
	return d.q.RawMatrix().Cols
}

// Basis returns orthonormal columns that span those of the (weighted) X, as many as its rank.
// It is nil at rank 0.
func (d *Design) Basis() *mat.Dense {
	switch {
	case d.q == nil:
		return nil
	case d.w == nil:
		return mat.DenseCopyOf(d.q)
	default:
		return Mul(d.q, d.w)
	}
}

// Leverages returns the diagonal of the (weighted) hat matrix, by row of X.
func (d *Design) Leverages() []float64 {
	n, _ := d.x.Dims()
	leverages := make([]float64, n)
	q := d.Basis()
	if q != nil {
		for i := range leverages {
			leverages[i] = floats.Dot(q.RawRowView(i), q.RawRowView(i))
		}
	}
	return leverages
}

// Warnings says what a user should know about the solutions.
func (d *Design) Warnings() []string {
	if d.Rank() < d.p {
		const format = "X has rank %d with %d columns; the coefficients are the minimum-norm solution"
		return []string{fmt.Sprintf(format, d.Rank(), d.p)}
	}
	return nil
}

// arrange copies row i of m to row j = perm[i], multiplied by scales[j]. Any perm must fill every row.
func arrange(scratch *kernel.Scratch, m *mat.Dense, perm []int, scales []float64) *mat.Dense {
	rows, cols := m.Dims()
	arranged := scratch.Matrix(rows, cols)
	for i := range rows {
		j := i
		if perm != nil {
			j = perm[i]
		}
		if scales == nil {
			copy(arranged.RawRowView(j), m.RawRowView(i))
		} else {
			floats.ScaleTo(arranged.RawRowView(j), scales[j], m.RawRowView(i))
		}
	}
	return arranged
}
