package assign

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// costMargin allows for the rows that cannot have their nearest column. A cluster that is a tie clears it by far.
const costMargin = 4

// matchApart is a short cut for [Match] where wide gaps divide the rows, and each part has enough columns.
// Far clusters would otherwise be one vast tie, which is slow to solve. It returns nil unless the parts'
// answers are the whole's: together they must cost less than one link across a gap.
func matchApart(ctx context.Context, y, f *mat.Dense) ([]int, error) {
	count := y.RawMatrix().Rows
	var stacked mat.Dense
	stacked.Stack(y, f)
	both := points{stacked.RawRowView, math.Ldexp(1, -exponent(largest(&stacked)))}
	all := everyRow(&stacked)
	extents := both.extents(all)
	gap := clusterGap * slices.Max(extents)
	if costMargin*nearestCost(&stacked, count, both.scale) >= gap*gap {
		return nil, nil
	}
	var rows, cols [][]int
	for _, run := range both.cut(all, extents) {
		members := slices.Sorted(slices.Values(rowsOf(run)))
		own, _ := slices.BinarySearch(members, count)
		if 2*own > len(members) {
			return nil, nil
		}
		if own > 0 {
			rows, cols = append(rows, members[:own]), append(cols, members[own:])
		}
	}
	if rows == nil {
		return nil, nil
	}
	perm := make([]int, count)
	var cost float64
	for part := range rows {
		own, err := Match(ctx, pickedRows(&stacked, rows[part]), pickedRows(&stacked, cols[part]))
		if err != nil {
			return nil, err
		}
		for t, row := range rows[part] {
			col := cols[part][own[t]]
			perm[row] = col - count
			for c, v := range stacked.RawRowView(row) {
				step := both.scale*v - both.scale*stacked.At(col, c)
				cost += step * step
			}
		}
		if cost >= gap*gap {
			return nil, nil
		}
	}
	return perm, nil
}

// nearestCost estimates what the first count rows would cost if each had its nearest among the others.
// No match costs less, so it foretells a failure that would waste a whole solution.
func nearestCost(stacked *mat.Dense, count int, scale float64) (cost float64) {
	raw := stacked.RawMatrix()
	weights := filled(nil, raw.Cols, scale)
	for t := range manyProbes {
		cost += nearestSquare(stacked.RawRowView(scattered(t, count)), raw.Data[count*raw.Cols:], weights, -1)
	}
	return cost * float64(count) / manyProbes
}
