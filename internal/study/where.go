package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
)

// Selected returns the cells that a claim is about. Every value in its where must
// select one, so that a slip cannot quietly narrow the claim.
func (s *Study) Selected(c Claim) ([]data.Cell, error) {
	cells := slices.DeleteFunc(slices.Clone(s.Cells), func(cell data.Cell) bool { return !c.Where.Selects(cell) })
	for _, among := range [][]data.Cell{s.Cells, cells} {
		for _, axis := range slices.Sorted(maps.Keys(c.Where)) {
			for _, v := range c.Where[axis] {
				if len(among) > 0 && !slices.ContainsFunc(among, Grid{axis: {v}}.Selects) {
					return nil, v.Errorf("where selects no cell with this value; add it to data")
				}
			}
		}
	}
	if len(cells) == 0 {
		return nil, fmt.Errorf("%s: where selects no cell: data has these values, but not together", c.Origin)
	}
	return cells, nil
}

// Curves groups cells that differ only along the axis, each in rising order. Along
// n, a share such as 0.1n counts as one value.
func (s *Study) Curves(cells []data.Cell, along string) [][]data.Cell {
	type curveKey struct {
		rest  data.Cell
		sizes string
	}
	shares := data.Names(func(axis *data.Axis) bool { return axis.Type == data.Size })
	curves := group.By(cells, func(cell data.Cell) curveKey {
		key := curveKey{rest: cell.With(along, "")}
		if along == data.N {
			key.sizes = s.sizes[cell]
			for _, name := range shares {
				key.rest = key.rest.With(name, "")
			}
		}
		return key
	})
	for _, curve := range curves {
		slices.SortFunc(curve, func(a, b data.Cell) int { return cmp.Compare(a.Number(along), b.Number(along)) })
	}
	return curves
}
