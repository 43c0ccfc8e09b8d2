// Package refit is least squares of Y on its matched rows of X, where Y may have fewer
// rows than X. A permutation goes in, and coefficients and warnings come out.
package refit

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/lsq"
)

// Regression refits one X and Y under any number of permutations.
type Regression struct {
	x, y *mat.Dense
	// design serves every permutation. It is nil if Y has fewer rows, since each then
	// picks other rows of X.
	design *lsq.Design
}

// New prepares the regression of y on x.
func New(x, y *mat.Dense) Regression {
	r := Regression{x: x, y: y}
	if y.RawMatrix().Rows == x.RawMatrix().Rows {
		r.design = lsq.Factorize(x)
	}
	return r
}

// On regresses row i of Y on row perm[i] of X. The warnings are about the rows that it
// uses, which may lack rank when X does not.
func (r Regression) On(perm []int) (b *mat.Dense, warnings []string) {
	if r.design != nil {
		return r.design.Solve(r.y, perm), r.design.Warnings()
	}
	matched := mat.NewDense(len(perm), r.x.RawMatrix().Cols, nil)
	for i, j := range perm {
		matched.SetRow(i, r.x.RawRowView(j))
	}
	design := lsq.Factorize(matched)
	for _, warning := range design.Warnings() {
		warnings = append(warnings, "on the matched rows, "+warning)
	}
	return design.Solve(r.y, nil), warnings
}
