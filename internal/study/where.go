package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// Selected returns the cells that a claim is about. Every value in its where must
// select one, so that a slip cannot quietly narrow the claim.
func (s *Study) Selected(c Claim) ([]synth.Cell, error) {
	cells := slices.DeleteFunc(slices.Clone(s.Cells), func(cell synth.Cell) bool { return !c.Where.Selects(cell) })
	for _, among := range [][]synth.Cell{s.Cells, cells} {
		for _, axis := range synth.Axes {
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
func (s *Study) Curves(cells []synth.Cell, axis string) (curves [][]synth.Cell) {
	column := slices.Index(synth.Axes, axis)
	index := map[string]int{}
	for _, cell := range cells {
		others := cell.Values()
		others[column] = ""
		if axis == "n" {
			others = append(others[synth.PaperAxes-1:slices.Index(synth.Axes, "block")], cell.File, s.sizes[cell])
		}
		key := strings.Join(others, "\x00")
		if _, ok := index[key]; !ok {
			index[key] = len(curves)
			curves = append(curves, nil)
		}
		curves[index[key]] = append(curves[index[key]], cell)
	}
	for _, curve := range curves {
		slices.SortFunc(curve, func(a, b synth.Cell) int { return cmp.Compare(a.Position(axis), b.Position(axis)) })
	}
	return curves
}
