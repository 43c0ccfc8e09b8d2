package study

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Selects reports whether, on each axis that the grid has, the cell has one of the listed values.
func (g Grid) Selects(cell data.Cell) bool {
	for name, values := range g {
		axis := data.Find(name)
		if axis != nil && !slices.ContainsFunc(values, func(v setting.Value) bool { return axis.Matches(v, cell) }) {
			return false
		}
	}
	return true
}

// SelectionCost is the work of testing one cell against the grid: the bytes of its values
// when written out, and at least those of one.
func (g Grid) SelectionCost() int {
	cost := 1 + separatorBytes
	for _, values := range g {
		for _, v := range values {
			cost += len(v.Text) + separatorBytes
		}
	}
	return cost
}
