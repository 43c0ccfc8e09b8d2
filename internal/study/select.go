package study

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// Selects reports whether, on each axis that the grid has, the cell has one of
// the listed values.
func (g Grid) Selects(cell synth.Cell) bool {
	for axis, values := range g {
		if !selectsOn(axis, values, &cell) {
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

func selectsOn(axis string, values []Value, cell *synth.Cell) bool {
	if axis == "file" {
		return selectsFile(values, cell.File)
	}
	for _, v := range values {
		if v.describes(axis, cell) {
			return true
		}
	}
	return false
}

// selectsFile takes a file by its path, or by its name with the hash that follows #.
func selectsFile(paths []Value, file string) bool {
	if slices.ContainsFunc(paths, func(v Value) bool { return v.Text == file && file != "" }) {
		return true
	}
	name := file[:max(0, strings.LastIndexByte(file, '#'))]
	return slices.ContainsFunc(paths, func(v Value) bool { return filepath.Base(v.Text) == name })
}

// describes reports whether the value is the cell's on this axis. A cell has no value on an
// axis that its kinds do not use, and a key that is no axis describes every cell.
func (v Value) describes(axis string, c *synth.Cell) bool {
	switch axis {
	case "n":
		return v.isSize(c.N, c.N)
	case "p":
		return v.isSize(c.P, c.N)
	case "m":
		return v.isSize(c.M, c.N)
	case "h":
		return v.isSize(c.H, c.N)
	case "block":
		return v.isBlock(c.Block, c.N)
	case "snr":
		return v.Float() == float64(c.SNR)
	case "design":
		return strings.EqualFold(v.Text, c.Design)
	case "design_df":
		return c.Design == synth.StudentT && v.Float() == c.DesignDF
	case "rho":
		return c.Design == synth.Correlated && v.Float() == c.Rho
	case "b":
		return strings.EqualFold(v.Text, c.B) || sameEntries(v.Text, c.B)
	case "stable_rank":
		return c.B == synth.StableRank && v.Float() == c.StableRank
	case "noise":
		return strings.EqualFold(v.Text, c.Noise)
	case "noise_df":
		return c.Noise == synth.StudentT && v.Float() == c.NoiseDF
	}
	return selectsByText(axis, v, c)
}

// selectsByText serves any axis that has no rule of its own.
func selectsByText(axis string, v Value, c *synth.Cell) bool {
	column := slices.Index(synth.Axes, axis)
	if column < 0 {
		return true
	}
	own := Value{Text: c.Values()[column]}
	return strings.EqualFold(v.Text, own.Text) || v.Float() == own.Float()
}

func (v Value) isSize(size, n int) bool { return v.count(n) == float64(size) }

// isBlock knows that a block of all rows is no block.
func (v Value) isBlock(block, n int) bool {
	size := v.count(n)
	return size == float64(block) || block == 0 && size >= float64(n)
}

func sameEntries(text, entries string) bool {
	if strings.Count(text, ";") != strings.Count(entries, ";") {
		return false
	}
	b, err := parseEntries(text)
	return err == nil && synth.FormatEntries(b) == entries
}
