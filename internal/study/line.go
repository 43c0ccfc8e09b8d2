package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Sweep frees one axis of the table in every grid, for a search to move along.
type Sweep struct {
	Axis *data.Axis
	// Values lists those to try in a cell of n rows, from the hardest to the easiest.
	Values func(n int) ([]float64, error)
	// Anchor, if set, is a value that suits any cell. A line may then have no values at all.
	Anchor string
}

// Line is the cells that differ only along one axis.
type Line struct {
	Axis string
	// Cell has the settings that they share. Its values on the axis and on the Shares mean nothing.
	Cell data.Cell
	// Shares has the sizes that follow n, as they were written, if n is the axis.
	Shares map[string]string
	// Values give valid cells, and run from the hardest to the easiest.
	Values []float64
	// Closed means that the axis itself ends at the hardest value, as h does at n.
	Closed bool
	At     func(value float64) data.Cell
}

// LineThrough is a line all of whose values are taken to be valid.
func LineThrough(cell data.Cell, axis string, values []float64) Line {
	at := func(value float64) data.Cell { return cell.With(axis, spell(value)) }
	return Line{Axis: axis, Cell: cell, Values: values, At: at}
}

// spell writes a whole number without an exponent, as a cell holds a count.
func spell(value float64) string {
	if whole := int64(value); float64(whole) == value && max(whole, -whole) <= setting.MaxSize {
		return fmt.Sprint(whole)
	}
	return setting.FormatNumber(value)
}

// sweep makes the study's lines. Its cells are one from each.
func (s *Study) sweep(grids []Grid, sweep Sweep) error {
	s.openGenerators = reusingDraws(s.openGenerators)
	seen := map[[3]data.Cell]bool{}
	for _, grid := range grids {
		singles, err := s.singles(grid)
		if err != nil {
			return err
		}
		var cells []data.Cell
		for _, single := range singles {
			line, err := s.line(single, sweep)
			if err != nil {
				return err
			}
			cells = append(cells, line.Cell)
			if id := line.identity(); !seen[id] {
				seen[id] = true
				s.Lines = append(s.Lines, line)
				s.Cells = append(s.Cells, line.Cell)
			}
		}
		if err := s.name(grid, cells); err != nil {
			return err
		}
	}
	return nil
}

// Ends has the line's own cell, and those at its hardest and easiest values.
func (l Line) Ends() []data.Cell {
	cells := l.identity()
	return cells[:]
}

// identity has both ends, since a count and a share of n may agree at one of them.
func (l Line) identity() [3]data.Cell {
	if len(l.Values) == 0 {
		return [3]data.Cell{l.Cell}
	}
	return [3]data.Cell{l.Cell, l.At(l.Values[0]), l.At(l.Values[len(l.Values)-1])}
}

// line takes a grid with one value on each axis.
func (s *Study) line(g Grid, sweep Sweep) (Line, error) {
	axis := sweep.Axis
	line := Line{Axis: axis.Name}
	if err := g.checkSweep(axis); err != nil {
		return line, err
	}
	n, err := s.rows(g, axis)
	if err != nil {
		return line, err
	}
	candidates, err := sweep.Values(n)
	if err != nil {
		return line, err
	}
	at := func(value float64) (data.Cell, error) { return s.pointAt(g, axis, value) }
	// A generator is closed once the study is resolved, so the cells that needed it are kept.
	generated := map[float64]data.Cell{}
	line.At = func(value float64) data.Cell {
		if cell, ok := generated[value]; ok {
			return cell
		}
		cell, _ := at(value) // Only valid values are listed.
		return cell
	}
	if sweep.Anchor != "" {
		line.Cell, err = s.cellAt(g, axis, sweep.Anchor)
		if err != nil {
			return line, err
		}
	}
	var refusal error
	for _, value := range candidates {
		cell, err := at(value)
		if err != nil {
			refusal = err
			continue
		}
		line.Values = append(line.Values, value)
		if cell.Generator() != "" {
			generated[value] = cell
		}
	}
	if sweep.Anchor == "" {
		if len(line.Values) < 2 {
			return line, fmt.Errorf("--vary %s: fewer than two values from %s to %s give a valid cell: %w",
				data.FlagName(axis.Name), spell(slices.Min(candidates)), spell(slices.Max(candidates)), refusal)
		}
		// The largest value takes the most memory, so it is the one to check.
		line.Cell = line.At(slices.Max(line.Values))
	}
	if axis.Name == data.N {
		line.Shares = g.sharesOf(line.Cell)
	}
	if axis.Whole() && len(line.Values) > 0 {
		// Two steps are tried, since in blocks of two only every other h is valid.
		outwards := float64(cmp.Or(cmp.Compare(candidates[0], candidates[len(candidates)-1]), 1))
		_, errNext := at(line.Values[0] + outwards)
		_, errAfter := at(line.Values[0] + 2*outwards)
		line.Closed = errNext != nil && errAfter != nil
	}
	return line, nil
}

func (g Grid) checkSweep(axis *data.Axis) error {
	vary := setting.Value{Text: data.FlagName(axis.Name), Origin: "--vary"}
	kind := axis.Refines
	switch {
	case g[data.FileAxis] != nil && axis.Name == data.SNR:
		return vary.Errorf("a data file has the noise that it has; vary h")
	case g[data.FileAxis] != nil && !axis.WithFile:
		return vary.Errorf("a data file settles this; vary h")
	case g[axis.Name] == nil:
		return vary.Errorf("this applies only when %s is %s, and some cells have %s",
			kind.Axis, kind.Value, g[kind.Axis][0].Text)
	}
	return nil
}

// singles splits a grid into grids with one value on each axis, in the order of its cells. Sizes
// stay as they were written.
func (s *Study) singles(g Grid) ([]Grid, error) {
	g = g.respelled()
	if g[data.GeneratorAxis] == nil {
		if g[data.FileAxis] == nil {
			g, _ = g.completed() // checkExtent has found any error.
		}
		return g.split(), nil
	}
	return flatMap(g.split(), func(single Grid) ([]Grid, error) {
		generators, err := s.openGenerators(single.generatorSpecs())
		// A generator takes only the defaults that it reads, and this one has several values.
		if err == nil && generators[0].reads(data.SNR) && single[data.SNR] == nil {
			single[data.SNR] = single.first(data.SNR).Items()
		}
		return single.split(), err
	})
}

// split leaves a refinement out of the grids that have another kind.
func (g Grid) split() (singles []Grid) {
	for choice := range g.combinations(slices.SortedFunc(maps.Keys(g), slowestFirst)) {
		single := Grid{}
		for key, v := range choice {
			single[key] = []setting.Value{v}
		}
		single.dropOtherRefinements(single)
		singles = append(singles, single)
	}
	return singles
}
