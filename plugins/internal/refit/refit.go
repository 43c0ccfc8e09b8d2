// Package refit is least squares of Y on its matched rows of X, where Y may have fewer
// rows than X. A permutation goes in, and coefficients and warnings come out.
// Start at [Regression.On].
package refit

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/framework/lsq"
	"github.com/unshuffle/unshuffle/plugins/internal/rows"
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

// On regresses row i of Y on row perm[i] of X, if it has one. The warnings are about the rows that it
// uses, which may lack rank when X does not.
func (r Regression) On(perm []int) (b *mat.Dense, warnings []string) {
	if r.design != nil && !slices.Contains(perm, framework.NoPartner) {
		return r.design.Solve(r.y, perm), r.design.Warnings()
	}
	return OnPairs(r.x, r.y, perm)
}

// OnPairs is [Regression.On] for a single set of links, in which several rows may have one partner.
func OnPairs(x, y *mat.Dense, perm []int) (b *mat.Dense, warnings []string) {
	own, partners := rows.Pairs(perm)
	design := lsq.Factorize(rows.Pick(x, partners))
	for _, warning := range design.Warnings() {
		warnings = append(warnings, "on the matched rows, "+warning)
	}
	return design.Solve(rows.Pick(y, own), nil), warnings
}

// Coefficients is [Regression.On] for a single permutation, without the warnings.
func Coefficients(x, y *mat.Dense, perm []int) *mat.Dense {
	b, _ := Regression{x: x, y: y}.On(perm)
	return b
}

// SortBothWays matches two single columns by rank, rising or falling, whichever leaves the smaller residual.
func SortBothWays(
	ctx context.Context, partition *assign.Partition, y, x *mat.Dense, residual func(perm []int) float64,
) ([]int, error) {
	var reversed mat.Dense
	reversed.Scale(-1, x)
	rising, errRising := partition.Match(ctx, y, x)
	falling, errFalling := partition.Match(ctx, y, &reversed)
	if err := errors.Join(errRising, errFalling); err != nil {
		return nil, err
	}
	if residual(falling) < residual(rising) {
		return falling, nil
	}
	return rising, nil
}
