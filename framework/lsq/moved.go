package lsq

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// movedBatch is the number of moved rows that are gathered at a time, so that they stay in the cache.
const movedBatch = 64

// SolveMoved is [Design.Solve] for a caller who has cross = XᵀY, with the rows as given. If perm moves few
// rows, it works on those alone.
func (d *Design) SolveMoved(y *mat.Dense, perm []int, cross *mat.Dense) *mat.Dense {
	normal, ok := d.solver.(*cholesky)
	if !ok || normal.outer != nil || d.roots != nil || !d.oneToOne(y, perm) {
		return d.Solve(y, perm)
	}
	var moved []int
	for i, j := range perm {
		if i != j {
			moved = append(moved, i)
		}
	}
	if 2*len(moved) > len(perm) {
		return d.Solve(y, perm)
	}
	p, m := cross.Dims()
	linked := mat.DenseCopyOf(cross)
	predictors, changes := mat.NewDense(movedBatch, p, nil), mat.NewDense(movedBatch, m, nil)
	for batch := range slices.Chunk(moved, movedBatch) {
		for t, i := range batch {
			j := perm[i]
			predictors.SetRow(t, d.x.RawRowView(j))
			floats.SubTo(changes.RawRowView(t), y.RawRowView(i), y.RawRowView(j))
		}
		left, right := view(predictors).Block(0, 0, len(batch), p), view(changes).Block(0, 0, len(batch), m)
		kernel.MulAdd(view(linked), left.T(), right, 1)
	}
	return normal.solveNormal(linked)
}
