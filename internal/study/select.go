package study

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Selects reports whether, on each axis that the grid has, the cell has one of the listed values.
func (g Grid) Selects(cell data.Cell) bool {
	for name, values := range g {
		if !slices.ContainsFunc(values, func(v setting.Value) bool { return matches(name, v, cell) }) {
			return false
		}
	}
	return true
}

// matches is true of any cell for a key that is no axis.
func matches(name string, v setting.Value, cell data.Cell) bool {
	switch axis := data.Find(name); {
	case data.IsParameter(name):
		return sameValue(v.Text, cell.Text(name))
	case name == data.GeneratorAxis:
		return namesGenerator(catalog.Parse(v.Text), cell)
	default:
		return axis == nil || axis.Matches(v, cell)
	}
}

func sameValue(a, b string) bool {
	return a == b || setting.Value{Text: a}.Float() == setting.Value{Text: b}.Float()
}

// namesGenerator takes a generator's tag, its name, or a path whose file has that name.
func namesGenerator(spec catalog.Spec, cell data.Cell) bool {
	for _, p := range spec.Params {
		if !sameValue(p.Value, cell.Text(data.ParameterPrefix+p.Name)) {
			return false
		}
	}
	tag := cell.Generator()
	name := tag[:max(0, strings.LastIndexByte(tag, '#'))]
	file, picked, picks := strings.Cut(filepath.Base(spec.Plugin), "#")
	if picks {
		return spec.Plugin == tag || picked == name
	}
	return tag != "" && (file == name || strings.TrimSuffix(file, filepath.Ext(file)) == name)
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
