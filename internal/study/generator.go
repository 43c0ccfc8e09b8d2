package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Generator is what a study needs to know of a plugin that draws data.
type Generator struct {
	Label, Tag string
	Parameters map[string]string
	// Axes are those that it reads.
	Axes []string
	// Draw may be given a cell with sizes of 0, which it then chooses.
	Draw func(cell data.Cell, seed uint64) (data.Generated, error)
}

// GeneratorOpener starts plugins to learn what they are.
type GeneratorOpener func([]catalog.Spec) ([]Generator, error)

var sizeAxes = []string{data.N, data.P, data.M}

func (g Generator) reads(axis string) bool { return slices.Contains(g.Axes, axis) }

// generators reads them as estimators are read, and spells each as its flag would.
func (n node) generators() (values []setting.Value, err error) {
	specs, err := n.untuned()
	for _, spec := range specs {
		if spec.Label != "" {
			return nil, n.errorf("a generator takes no label; give the grid a name")
		}
		if err := n.keepInterpreter(spec); err != nil {
			return nil, err
		}
		values = append(values, n.written(spec.FromHere().String()))
	}
	return values, err
}

// generatorSpecs gives each of the grid's generators every combination of its generator.NAME keys.
func (g Grid) generatorSpecs() (specs []catalog.Spec) {
	keys := g.parameterKeys()
	for choice := range g.combinations(append([]string{data.GeneratorAxis}, keys...)) {
		spec := catalog.Parse(choice[data.GeneratorAxis].Text)
		spec.Origin = choice[data.GeneratorAxis].Origin
		for _, key := range keys {
			name := strings.TrimPrefix(key, data.ParameterPrefix)
			spec.Params = append(spec.Params, catalog.Param{Name: name, Value: choice[key].Text})
		}
		specs = append(specs, spec)
	}
	return specs
}

// parameterKeys lists the generator.NAME keys in order.
func (g Grid) parameterKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g)), func(key string) bool { return !data.IsParameter(key) })
}

// generatorCells expands a grid that names generators.
func (s *Study) generatorCells(g Grid) ([]gridCell, error) {
	if files := g[data.FileAxis]; files != nil {
		return nil, files[0].Errorf("data come from a file or from a generator; name one of the two")
	}
	if err := g.checkNoReading(); err != nil {
		return nil, err
	}
	generators, err := s.openGenerators(s.withInterpreters(g.generatorSpecs()))
	if err != nil {
		return nil, err
	}
	return flatMap(generators, func(generator Generator) ([]gridCell, error) { return s.cellsDrawnBy(g, generator) })
}

// checkSuits refuses an axis that would stand in captions and change nothing in the data.
func (g Grid) checkSuits(generator Generator) error {
	for _, axis := range data.Axes {
		byHost := axis.SetByHost() || axis.Type == data.Plugin
		if g[axis.Name] == nil || byHost || generator.reads(axis.Name) || slices.Contains(sizeAxes, axis.Name) {
			continue
		}
		if _, own := generator.Parameters[axis.Name]; own {
			return g[axis.Name][0].Errorf("for the generator, %s is a parameter of its own; write PATH:%[1]s=VALUE",
				axis.Name)
		}
		return g[axis.Name][0].Errorf("the generator %s does not read this; leave it out", generator.Label)
	}
	for _, axis := range generator.Axes {
		if !slices.Contains(data.GeneratorAxes, axis) {
			return fmt.Errorf("the generator %s uses an %w", generator.Label,
				suggest.Unknown("axis", axis, data.GeneratorAxes))
		}
	}
	takesShares := generator.reads(data.P) || generator.reads(data.M) || generator.reads(data.H)
	switch {
	case generator.reads(data.SNR) && generator.reads(data.Sigma):
		return fmt.Errorf("the generator %s reads snr and sigma, but a cell has only one of them", generator.Label)
	case generator.reads(data.Sigma) && g[data.Sigma] == nil:
		return fmt.Errorf("the generator %s reads sigma, which has no default; give it a value", generator.Label)
	case takesShares && !generator.reads(data.N) && g[data.N] == nil:
		return fmt.Errorf("the generator %s does not read n; give n the number of rows that it draws", generator.Label)
	}
	return nil
}

// cellsDrawnBy first sets what the generator reads. A draw then shows the other sizes, and who moves the rows.
func (s *Study) cellsDrawnBy(g Grid, generator Generator) ([]gridCell, error) {
	if err := g.checkSuits(generator); err != nil {
		return nil, err
	}
	known := func(axis *data.Axis) bool {
		return generator.reads(axis.Name) || g[axis.Name] != nil && slices.Contains(sizeAxes, axis.Name)
	}
	base := data.Cell{}.WithGenerator(generator.Tag, generator.Parameters).With(data.Shuffle, data.Unsettled)
	orders, err := s.cellsFrom(g, base, known)
	if err != nil {
		return nil, err
	}
	var drawn data.Generated
	return flatMap(orders, func(order gridCell) ([]gridCell, error) {
		cell := order.Cell
		if cell.Bytes() > data.MaxBytes {
			return nil, fmt.Errorf("one trial of (%v) holds more than the limit of 1 GiB", cell.With(data.Shuffle, ""))
		}
		if drawn.X == nil || min(cell.N, cell.P, cell.M) == 0 {
			drawn, err = generator.Draw(cell, s.Source().GeneratorSeed(0))
			if err != nil {
				return nil, err
			}
			cell.N, cell.P = drawn.X.Dims()
			_, cell.M = drawn.Y.Dims()
		}
		cell = cell.With(data.Gives, drawn.Names()).With(data.Poses, drawn.Poses())
		cells, err := s.withMoves(g, generator, cell, drawn.Links() != nil)
		for i := range cells {
			cells[i].sizes = order.sizes + "; " + cells[i].sizes
		}
		return cells, err
	})
}

// withMoves sets the axes that say how rows move. Where a generator moves them unasked, h is n, since any row may move.
func (s *Study) withMoves(g Grid, generator Generator, cell data.Cell, byGenerator bool) ([]gridCell, error) {
	for _, v := range g[data.Shuffle] {
		if strings.EqualFold(v.Text, data.ByGenerator) != byGenerator {
			return nil, v.Errorf("rows are moved by the generator if it returns a permutation, " +
				"and otherwise by the host")
		}
	}
	if !byGenerator {
		open := func(axis *data.Axis) bool { return axis.WithFile && !generator.reads(axis.Name) }
		return s.cellsFrom(g, cell.With(data.Shuffle, ""), open)
	}
	const refusal = "the generator %s moves the rows itself, and does not read this; leave it out"
	if g[data.Block] != nil {
		return nil, g[data.Block][0].Errorf(refusal, generator.Label)
	}
	if !generator.reads(data.H) {
		cell.H = cell.N
		for _, v := range g[data.H] {
			if v.Count(cell.N) != float64(cell.N) {
				return nil, v.Errorf(refusal, generator.Label)
			}
		}
	}
	open := func(axis *data.Axis) bool { return axis.SetByHost() && axis.Shapes == 0 }
	return s.cellsFrom(g, cell.With(data.Shuffle, data.ByGenerator), open)
}
