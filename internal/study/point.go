package study

import (
	"fmt"
	"maps"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// rows is the grid's n, or 0 if that is the axis.
func (s *Study) rows(g Grid, axis *data.Axis) (int, error) {
	if axis.Name == data.N {
		return 0, nil
	}
	if g[data.FileAxis] == nil {
		cell, err := data.Find(data.N).Set(data.Cell{}, g.first(data.N))
		if g[data.N] != nil {
			return cell.N, err
		}
		// Only a generator's grid lacks n, and the generator may choose it.
		rest := maps.Clone(g)
		delete(rest, axis.Name)
		if cells, err := s.cellsOf(rest); err == nil {
			cell = cells[0].Cell
		}
		return cell.N, nil
	}
	file := maps.Clone(g)
	maps.DeleteFunc(file, func(key string, _ []setting.Value) bool {
		return data.Find(key) != nil && data.Find(key).SetByHost()
	})
	cell, err := s.cellAt(file, data.Find(data.H), "0")
	return cell.N, err
}

// first is the value of an axis that has just one, or else its default.
func (g Grid) first(name string) setting.Value {
	if g[name] != nil {
		return g[name][0]
	}
	return setting.Value{}.Or(name, data.Find(name).Default)
}

// pointAt also refuses a valid cell that does not belong on the line.
func (s *Study) pointAt(g Grid, axis *data.Axis, value float64) (data.Cell, error) {
	cell, err := s.cellAt(g, axis, spell(value))
	if err != nil {
		return cell, err
	}
	// A block of n rows is none, and a generator may ignore a size.
	if cell.Number(axis.Name) != value {
		return cell, fmt.Errorf("%s %s makes no difference to this cell", axis.Name, spell(value))
	}
	if axis.Name != data.N {
		return cell, nil
	}
	// At 0 these two mean something else, and with no row moved recovery is free.
	for _, name := range []string{data.H, data.Block} {
		size := g.first(name)
		roundedAway := size.Count(cell.N) == 0 && size.Count(setting.MaxSize) > 0
		if roundedAway && cell.Count(name) == 0 {
			return cell, size.Errorf("that is 0 when n is %d", cell.N)
		}
	}
	return cell, nil
}

func (s *Study) cellAt(g Grid, axis *data.Axis, text string) (data.Cell, error) {
	point := maps.Clone(g)
	point[axis.Name] = []setting.Value{{Text: text, Origin: axis.Name}}
	cells, err := s.cellsOf(point)
	if err != nil {
		return data.Cell{}, err
	}
	return cells[0].Cell, nil
}

// sharesOf has the cell's sizes that follow n.
func (g Grid) sharesOf(cell data.Cell) map[string]string {
	shares := map[string]string{}
	if cell.Text(data.Shuffle) == data.ByGenerator && g[data.H] == nil && cell.H == cell.N {
		shares[data.H] = "n"
	}
	for _, name := range data.Names(func(axis *data.Axis) bool { return axis.Type == data.Size }) {
		size := g.first(name)
		if _, isShare := size.Share(); isShare && size.Count(cell.N) == cell.Number(name) {
			shares[name] = size.Text
		}
	}
	return shares
}

// reusingDraws spares a generator a draw at every value of an axis that changes no size. While a
// study is resolved, a draw only shows the sizes and who moves the rows.
func reusingDraws(open GeneratorOpener) GeneratorOpener {
	var lastOrder data.Cell
	var last data.Generated
	return func(specs []catalog.Spec) ([]Generator, error) {
		generators, err := open(specs)
		for i, generator := range generators {
			generators[i].Draw = func(cell data.Cell, seed uint64) (data.Generated, error) {
				order := cell.With(data.H, "").With(data.SNR, "").With(data.Sigma, "")
				if order == lastOrder {
					return last, nil
				}
				drawn, err := generator.Draw(cell, seed)
				if err == nil {
					lastOrder, last = order, drawn
				}
				return drawn, err
			}
		}
		return generators, err
	}
}
