package study

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/synth"
)

// Selects reports whether, on each axis that the grid has, the cell has one of
// the listed values.
func (g Grid) Selects(cell synth.Cell) bool {
	own := cell.Values()
	for i, axis := range synth.Axes {
		if axis == "file" && cell.File != "" && !includes(g[axis], cell.File) {
			own[i] = cell.File[:max(0, strings.LastIndexByte(cell.File, '#'))]
		}
		if values, ok := g[axis]; ok && !slices.ContainsFunc(values, func(v Value) bool { return v.spelled(axis, cell.N) == own[i] }) {
			return false
		}
	}
	return true
}

// spelled returns the value as Cell.Values would write it.
func (v Value) spelled(axis string, n int) string {
	switch axis {
	case "design", "noise":
		return v.Text
	case "file":
		return filepath.Base(v.Text)
	case "b":
		if b, err := synth.ParseEntries(v.Text); err == nil {
			return synth.FormatEntries(b)
		}
		return v.Text
	}
	if !slices.Contains(wholeAxes, axis) {
		return synth.FormatNumber(v.Float())
	}
	switch size, err := v.size(n, 0); {
	case err != nil:
		return v.Text
	case axis == "block" && (size == 0 || size >= n):
		return ""
	default:
		return strconv.Itoa(size)
	}
}
