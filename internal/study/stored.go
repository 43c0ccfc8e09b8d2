package study

import "github.com/unshuffle/unshuffle/internal/data"

// WrittenSizes has a cell's sizes as they were written. Along n, a share such as 0.1n is one value.
func (s *Study) WrittenSizes(cell data.Cell) string { return s.sizes[cell] }

// SetCells gives the study the cells of a stored run, each with its WrittenSizes.
func (s *Study) SetCells(cells []data.Cell, sizes []string) {
	s.Cells = cells
	s.sizes = map[data.Cell]string{}
	for i, written := range sizes {
		s.sizes[cells[i]] = written
	}
}
