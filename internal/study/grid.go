package study

import (
	"cmp"
	"fmt"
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

// expand adds the grids' cells in order.
func (s *Study) expand(grids []Grid) error {
	if err := checkExtent(grids); err != nil {
		return err
	}
	s.sizes = map[data.Cell]string{}
	s.Files = data.Files{}
	s.Readings = map[string]Reading{}
	for _, grid := range grids {
		if err := s.addGrid(grid); err != nil {
			return err
		}
	}
	return s.nameGrids(grids)
}

func (s *Study) addGrid(g Grid) error {
	g = g.respelled()
	if g[data.GeneratorAxis] != nil {
		return s.addGeneratorCells(g)
	}
	if err := g.checkNoParameters(); err != nil {
		return err
	}
	if g[data.FileAxis] != nil {
		return s.addFileCells(g)
	}
	return s.addCells(g)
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

func (s *Study) addCells(g Grid) error {
	if err := g.checkNoReading(); err != nil {
		return err
	}
	return s.addCombinations(g, data.Cell{}, func(*data.Axis) bool { return true })
}

// addCombinations sets the open axes of a base cell in every way that the grid lists.
func (s *Study) addCombinations(g Grid, base data.Cell, open func(*data.Axis) bool) error {
	if err := g.checkHasBlocks(base); err != nil && open(data.Find(data.Tell)) {
		return err
	}
	full, _ := g.completed() // checkExtent has found any error.
	e := expansion{study: s, grid: full, written: data.Written{}}
	// Axes that shape no draw vary fastest, so that neighbouring cells share their draws.
	var fastest []*data.Axis
	for _, axis := range data.Axes {
		switch {
		case axis.Type == data.Path || axis.Type == data.Found || !open(axis):
		case axis.Shapes == 0:
			fastest = append(fastest, axis)
		default:
			e.axes = append(e.axes, axis)
		}
	}
	e.axes = append(e.axes, fastest...)
	return e.from(base, e.axes)
}

// expansion is a walk through one grid's cells.
type expansion struct {
	study   *Study
	grid    Grid
	axes    []*data.Axis
	written data.Written
}

func (e expansion) from(cell data.Cell, unset []*data.Axis) error {
	if len(unset) == 0 {
		return e.add(cell)
	}
	axis := unset[0]
	if !axis.AppliesTo(cell) || e.grid[axis.Name] == nil {
		return e.from(cell, unset[1:])
	}
	for _, v := range e.grid[axis.Name] {
		next, err := axis.Set(cell, v)
		if err != nil {
			return err
		}
		e.written[axis.Name] = v
		if err := e.from(next, unset[1:]); err != nil {
			return err
		}
	}
	return nil
}

// add lists a repeated cell once.
func (e expansion) add(cell data.Cell) error {
	if e.study.sizes[cell] != "" {
		return nil
	}
	var sizes []data.Setting
	for _, axis := range e.axes {
		if axis.Check != nil && cell.Text(axis.Name) != "" {
			if err := axis.Check(cell, e.written); err != nil {
				return err
			}
		}
		if axis.Type == data.Size && axis.AppliesTo(cell) {
			sizes = append(sizes, data.Setting{Axis: axis.Name, Value: e.written[axis.Name].Text})
		}
	}
	if err := e.study.checkMoves(cell, e.written[data.H]); err != nil {
		return err
	}
	e.study.sizes[cell] = data.Describe(sizes)
	e.study.Cells = append(e.study.Cells, cell)
	return nil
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
		addImplied(implied, axis, g[axis.Name])
	}
	for _, axis := range data.Axes {
		standard := cmp.Or(implied[axis.Name], axis.Default)
		if full[axis.Name] == nil && standard != "" && g[axis.Rival()] == nil {
			full[axis.Name] = setting.List("the default "+axis.Name, standard)
		}
	}
	return full, nil
}

func addImplied(defaults map[string]string, axis *data.Axis, values []setting.Value) {
	if axis.Implies == nil {
		return
	}
	for _, v := range values {
		for _, s := range axis.Implies(v) {
			defaults[s.Axis] = s.Value
		}
	}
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
