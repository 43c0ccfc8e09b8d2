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
	specs, err := n.estimators()
	for _, spec := range specs {
		if spec.Label != "" {
			return nil, n.errorf("a generator takes no label; give the grid a name")
		}
		values = append(values, n.written(spec.FromHere().String()))
	}
	return values, err
}

// generatorSpecs gives each of the grid's generators every combination of its generator.NAME keys.
func (g Grid) generatorSpecs() (specs []catalog.Spec) {
	var params []parameter
	count := 1
	for _, key := range slices.Sorted(maps.Keys(g)) {
		if name, ok := strings.CutPrefix(key, data.ParameterPrefix); ok {
			params = append(params, parameter{name, g[key]})
			count *= len(g[key])
		}
	}
	for _, v := range g[data.GeneratorAxis] {
		base := catalog.Parse(v.Text)
		base.Origin = v.Origin
		for i := range count {
			specs = append(specs, combination(base, params, i, count))
		}
	}
	return specs
}

func (g Grid) checkNoParameters() error {
	for _, key := range slices.Sorted(maps.Keys(g)) {
		if data.IsParameter(key) {
			return g[key][0].Errorf("this is a parameter of a generator, and the grid has none")
		}
	}
	return nil
}

func (s *Study) addGeneratorCells(g Grid) error {
	if files := g[data.FileAxis]; files != nil {
		return files[0].Errorf("data come from a file or from a generator; name one of the two")
	}
	if err := g.checkNoReading(); err != nil {
		return err
	}
	generators, err := s.openGenerators(g.generatorSpecs())
	if err != nil {
		return err
	}
	for _, generator := range generators {
		if err := g.checkSuits(generator); err != nil {
			return err
		}
		if err := s.addCellsOf(g, generator); err != nil {
			return err
		}
	}
	return nil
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

// addCellsOf first sets what the generator reads. A draw then shows the other sizes, and who moves the rows.
func (s *Study) addCellsOf(g Grid, generator Generator) error {
	known := func(axis *data.Axis) bool {
		return generator.reads(axis.Name) || g[axis.Name] != nil && slices.Contains(sizeAxes, axis.Name)
	}
	base := data.Cell{}.WithGenerator(generator.Tag, generator.Parameters).With(data.Shuffle, data.Unsettled)
	orders := &Study{sizes: map[data.Cell]string{}}
	if err := orders.addCombinations(g, base, known); err != nil {
		return err
	}
	var drawn data.Generated
	for i, order := range orders.Cells {
		if order.Bytes() > data.MaxBytes {
			return fmt.Errorf("one trial of (%v) holds more than the limit of 1 GiB", order.With(data.Shuffle, ""))
		}
		cell := order
		if i == 0 || min(order.N, order.P, order.M) == 0 {
			var err error
			drawn, err = generator.Draw(order, s.Source().GeneratorSeed(0))
			if err != nil {
				return err
			}
			cell.N, cell.P = drawn.X.Dims()
			_, cell.M = drawn.Y.Dims()
		}
		cell = cell.With(data.Gives, drawn.Names())
		first := len(s.Cells)
		if err := s.addMoves(g, generator, cell, drawn.Permutation != nil); err != nil {
			return err
		}
		for _, added := range s.Cells[first:] {
			s.sizes[added] = orders.sizes[order] + "; " + s.sizes[added]
		}
	}
	return nil
}

// addMoves sets the axes that say how rows move. Where a generator moves them unasked, h is n, since any row may move.
func (s *Study) addMoves(g Grid, generator Generator, cell data.Cell, byGenerator bool) error {
	for _, v := range g[data.Shuffle] {
		if strings.EqualFold(v.Text, data.ByGenerator) != byGenerator {
			return v.Errorf("rows are moved by the generator if it returns a permutation, and otherwise by the host")
		}
	}
	if !byGenerator {
		open := func(axis *data.Axis) bool { return axis.WithFile && !generator.reads(axis.Name) }
		return s.addCombinations(g, cell.With(data.Shuffle, ""), open)
	}
	const refusal = "the generator %s moves the rows itself, and does not read this; leave it out"
	if g[data.Block] != nil {
		return g[data.Block][0].Errorf(refusal, generator.Label)
	}
	if !generator.reads(data.H) {
		cell.H = cell.N
		for _, v := range g[data.H] {
			if v.Count(cell.N) != float64(cell.N) {
				return v.Errorf(refusal, generator.Label)
			}
		}
	}
	open := func(axis *data.Axis) bool { return axis.SetByHost() && axis.Shapes == 0 }
	return s.addCombinations(g, cell.With(data.Shuffle, data.ByGenerator), open)
}
