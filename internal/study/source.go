package study

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// fileCells expands a grid that names files.
func (s *Study) fileCells(g Grid) ([]gridCell, error) {
	open := (*data.Axis).SetByHost
	for _, axis := range data.Axes {
		if g[axis.Name] != nil && !axis.WithFile {
			allowed := suggest.Join(data.Names(open))
			return nil, g[axis.Name][0].Errorf("a data file settles this; only %s go with it", allowed)
		}
	}
	return flatMap(g[data.FileAxis], func(path setting.Value) ([]gridCell, error) {
		file, err := s.load(g.reading(path))
		if err != nil {
			return nil, err
		}
		return s.cellsFrom(g, file.Cell(), open)
	})
}

// checkMoves is for the blocks of a file, which no axis describes.
func (s *Study) checkMoves(cell data.Cell, h setting.Value) error {
	if cell.Text(data.BlockBy) == "" {
		return nil
	}
	if err := s.Files[cell.File()].Linked.CheckMoves(cell); err != nil {
		return h.Errorf("within blocks by %s, %w", cell.Text(data.BlockBy), err)
	}
	return nil
}

// checkHasBlocks refuses to tell of blocks that no cell of the grid can have.
func (g Grid) checkHasBlocks(base data.Cell) error {
	if includes(g[data.Tell], framework.Blocks) && g[data.Block] == nil && !base.HasBlocks() {
		return g[data.Tell][0].Errorf("there are no blocks to tell of; " +
			"give block, or block-by with a data file, or have the generator return them")
	}
	return nil
}

// load reads a file once, however many grids read it in the same way.
func (s *Study) load(reading Reading) (*data.File, error) {
	for name, own := range s.Readings {
		if maps.Equal(own.Texts(), reading.Texts()) {
			return s.Files[name], nil
		}
	}
	source, err := reading.source()
	if err != nil {
		return nil, err
	}
	source.Given = s.given
	source.KeepAliased = source.Raw // A study may be about such a design.
	columns, err := linked.Load(source)
	if place := reading[data.FileAxis].Place; err != nil && place != "" {
		err = fmt.Errorf("%s: %w (in a study file, a flag is a key beside file)", place, err)
	}
	if err != nil {
		return nil, err
	}
	name := filepath.Base(source.File)
	hash := columns.Hash
	if source.Raw { // The same numbers make another problem, so they need another key.
		hash = "raw-" + hash
	}
	file := data.NewFile(name, hash, columns.X, columns.Y, columns.XUnits.Scale, columns.YUnits.Scale)
	file.XNames, file.YNames = columns.XNames, columns.YNames
	if columns.Intercept {
		file.Linked.Side = file.Linked.WithNumber(framework.Intercept, 1)
	}
	file.SetBlocks(columns.BlockBy, columns.Blocks())
	s.Files[file.Name] = file
	s.Readings[file.Name] = reading
	s.Notes = slices.Concat(s.Notes, columns.Notes, columns.RowNotes)
	return file, nil
}

func (g Grid) checkNoReading() error {
	for _, key := range setting.Names(g.ReadingOptions()) {
		if g[key] != nil {
			return g[key][0].Errorf("this applies to a data file; name one with --data, or with file in a study")
		}
	}
	return nil
}
