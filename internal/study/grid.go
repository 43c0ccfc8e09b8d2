package study

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Grid lists values by axis. Its cells are all their combinations. A grid that names a data file
// also has the keys of a [Reading], with one value each.
type Grid map[string][]setting.Value

// gridCell is a cell with its sizes as they were written, such as 0.1n.
type gridCell struct {
	data.Cell
	sizes string
}

// expand adds the grids' cells in order. A repeated cell is listed once.
func (s *Study) expand(grids []Grid) error {
	for _, grid := range grids {
		found, err := s.cellsOf(grid)
		if err != nil {
			return err
		}
		var cells []data.Cell
		for _, c := range found {
			cells = append(cells, c.Cell)
			if _, listed := s.sizes[c.Cell]; !listed {
				s.sizes[c.Cell] = c.sizes
				s.Cells = append(s.Cells, c.Cell)
			}
		}
		if err := s.name(grid, cells); err != nil {
			return err
		}
	}
	return nil
}

// cellsOf expands one grid, whose data come from a generator, from a file or from the built-in model.
func (s *Study) cellsOf(g Grid) ([]gridCell, error) {
	g = g.respelled()
	if g[data.GeneratorAxis] != nil {
		return s.generatorCells(g)
	}
	if parameters := g.parameterKeys(); len(parameters) > 0 {
		return nil, g[parameters[0]][0].Errorf("this is a parameter of a generator, and the grid has none")
	}
	if g[data.FileAxis] != nil {
		return s.fileCells(g)
	}
	if err := g.checkNoReading(); err != nil {
		return nil, err
	}
	return s.cellsFrom(g, data.Cell{}, func(*data.Axis) bool { return true })
}

// checkExtent counts the cells and their text without making any.
func checkExtent(grids []Grid) error {
	var cells, bytes float64
	for _, grid := range grids {
		full, err := grid.completed()
		if err != nil {
			return err
		}
		count := 1.0
		meanBytes := 0.0
		for _, values := range full {
			count *= float64(len(values))
			for _, v := range values {
				meanBytes += float64(len(v.Text)) / float64(len(values))
			}
		}
		cells += count
		bytes += count * meanBytes
	}
	if cells > MaxCells {
		return fmt.Errorf("the grid has %.0f cells, and the limit is %d; list fewer values", cells, MaxCells)
	}
	if bytes > maxCellBytes {
		return fmt.Errorf("the values of the %.0f cells take %.0f MiB when written out, and the limit is %d MiB; "+
			"use fewer cells or a smaller b", cells, math.Ceil(bytes/(1<<20)), maxCellBytes>>20)
	}
	return nil
}

// cellsFrom sets the open axes of a base cell in every way that the grid lists.
func (s *Study) cellsFrom(g Grid, base data.Cell, open func(*data.Axis) bool) (cells []gridCell, err error) {
	if err := g.checkHasBlocks(base); err != nil && open(data.Find(data.Tell)) {
		return nil, err
	}
	full, _ := g.completed() // checkExtent has found any error.
	axes := data.Names(func(axis *data.Axis) bool {
		return axis.Type != data.Path && axis.Type != data.Found && open(axis)
	})
	slices.SortFunc(axes, slowestFirst)
	for written := range full.combinations(axes) {
		cell, err := newCell(base, axes, written)
		if err == nil {
			err = s.checkMoves(cell.Cell, written[data.H])
		}
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

// newCell sets each of the axes that applies, and then checks the whole.
func newCell(cell data.Cell, axes []string, written data.Written) (_ gridCell, err error) {
	for _, name := range axes {
		if v, ok := written[name]; ok && data.Find(name).AppliesTo(cell) {
			cell, err = data.Find(name).Set(cell, v)
		}
		if err != nil {
			return gridCell{}, err
		}
	}
	var sizes []data.Setting
	for _, name := range axes {
		axis := data.Find(name)
		if err == nil && axis.Check != nil && cell.Text(name) != "" {
			err = axis.Check(cell, written)
		}
		if axis.Type == data.Size && axis.AppliesTo(cell) {
			sizes = append(sizes, data.Setting{Axis: name, Value: written[name].Text})
		}
	}
	return gridCell{cell, data.Describe(sizes)}, err
}

// combinations yields every choice of one value for each of the keys that the grid has. The last varies fastest.
func (g Grid) combinations(keys []string) iter.Seq[data.Written] {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return g[key] == nil })
	count := 1
	for _, key := range keys {
		count *= len(g[key])
	}
	return func(yield func(data.Written) bool) {
		for i := range count {
			choice := make(data.Written, len(keys))
			period := count
			for _, key := range keys {
				period /= len(g[key])
				choice[key] = g[key][i/period%len(g[key])]
			}
			if !yield(choice) {
				return
			}
		}
	}
}

// slowestFirst orders keys by how fast they vary. Files come first, and the axes that shape no draw
// last, so that neighbouring cells share their draws.
func slowestFirst(a, b string) int {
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

// completed fills in the axes that are left out. A refinement implies its kind.
func (g Grid) completed() (Grid, error) {
	full := Grid{}
	maps.Copy(full, g)
	implied := map[string]string{}
	for _, axis := range data.Axes {
		if g[axis.Name] == nil {
			continue
		}
		first := g[axis.Name][0]
		kind := axis.Refines
		switch {
		case g[axis.Replaces] != nil:
			return nil, first.Errorf("this stands in place of %s; give one of the two", axis.Replaces)
		case kind.Axis == "":
		case g[kind.Axis] == nil:
			full[kind.Axis] = append(full[kind.Axis], first.WithText(kind.Value))
		case !includes(g[kind.Axis], kind.Value):
			return nil, first.Errorf("this applies only when %s is %s", kind.Axis, kind.Value)
		}
		if axis.Implies == nil {
			continue
		}
		for _, v := range g[axis.Name] {
			for _, s := range axis.Implies(v) {
				implied[s.Axis] = s.Value
			}
		}
	}
	for _, axis := range data.Axes {
		standard := cmp.Or(implied[axis.Name], axis.Default)
		if full[axis.Name] == nil && standard != "" && g[axis.Rival()] == nil {
			full[axis.Name] = setting.List("the default "+axis.Name, standard)
		}
	}
	return full, nil
}

// includes reports whether a fixed word is among the values, in any letter case.
func includes(values []setting.Value, word string) bool {
	return slices.ContainsFunc(values, func(v setting.Value) bool { return strings.EqualFold(v.Text, word) })
}

// AxisOptions lets flags fill the grid.
func (g Grid) AxisOptions() (options []setting.Option) {
	for _, axis := range data.Settable() {
		option := setting.Option{Name: cmp.Or(axis.Flag, axis.Name), Default: axis.Default, Help: axis.Help}
		option.Form, option.Group = setting.Several, setting.DataGroup
		if axis.Type == data.Path {
			option.Group = setting.FileGroup
		}
		option.Set = func(v setting.Value) error {
			g[axis.Name] = v.Items()
			if axis.Type == data.Path { // A path may have commas in it.
				g[axis.Name] = []setting.Value{v}
			}
			return nil
		}
		options = append(options, option)
	}
	return options
}

// dropOtherRefinements takes out each refinement that applies to none of the kinds that are chosen.
func (g Grid) dropOtherRefinements(chosen Grid) {
	for _, axis := range data.Axes {
		if kinds := chosen[axis.Refines.Axis]; kinds != nil && !includes(kinds, axis.Refines.Value) {
			delete(g, axis.Name)
		}
	}
}

// flatMap joins what each item expands to, and stops at the first error.
func flatMap[T, U any](items []T, expand func(T) ([]U, error)) (all []U, err error) {
	for _, item := range items {
		more, err := expand(item)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
