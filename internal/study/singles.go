package study

import (
	"cmp"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// singles splits a grid into grids with one value on each axis, in the order of its cells. Sizes
// stay as they were written.
func (s *Study) singles(g Grid) (singles []Grid, err error) {
	g = g.respelled()
	if g[data.GeneratorAxis] == nil {
		if g[data.FileAxis] == nil {
			g, _ = g.completed() // checkExtent has found any error.
		}
		return g.split(), nil
	}
	for _, single := range g.split() {
		generators, err := s.openGenerators(single.generatorSpecs())
		if err != nil {
			return nil, err
		}
		// A generator takes only the defaults that it reads, and this one has several values.
		if generators[0].reads(data.SNR) && single[data.SNR] == nil {
			single[data.SNR] = single.first(data.SNR).Items()
		}
		singles = append(singles, single.split()...)
	}
	return singles, nil
}

func (g Grid) split() []Grid {
	singles := []Grid{{}}
	for _, key := range slices.SortedFunc(maps.Keys(g), bySpeed) {
		var longer []Grid
		for _, single := range singles {
			longer = append(longer, single.extended(key, g[key])...)
		}
		singles = longer
	}
	return singles
}

// extended has a copy of the grid for each value. A refinement of another kind is left out.
func (g Grid) extended(key string, values []setting.Value) (grids []Grid) {
	if axis := data.Find(key); axis != nil {
		if kinds := g[axis.Refines.Axis]; kinds != nil && !includes(kinds, axis.Refines.Value) {
			return []Grid{g}
		}
	}
	for _, v := range values {
		grid := maps.Clone(g)
		grid[key] = []setting.Value{v}
		grids = append(grids, grid)
	}
	return grids
}

// bySpeed puts first the keys that vary slowest: files, then the axes that shape a draw.
func bySpeed(a, b string) int {
	rank := func(key string) int {
		axis := data.Find(key)
		switch {
		case axis == nil || axis.Type == data.Path:
			return -1
		case axis.Shapes == 0:
			return len(data.Axes) + slices.Index(data.Axes, axis)
		default:
			return slices.Index(data.Axes, axis)
		}
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b))
}
