package study

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
)

// Settled is what a run's flags and study file came to, as far as its claims depend on it.
type Settled struct {
	Cells  []data.Cell
	Seed   uint64
	Trials int
	// Alpha and Sizes are unset for a run of the first release, which did not store them.
	Alpha float64
	Sizes []string
}

// WrittenSizes has each cell's sizes as they were written. Along n, a share such as 0.1n is one value.
func (s *Study) WrittenSizes() []string {
	sizes := make([]string, len(s.Cells))
	for i, cell := range s.Cells {
		sizes[i] = s.sizes[cell]
	}
	return sizes
}

// AsSettled is the study of a spec's claims under a run's settings. It reads no data file.
func (s Spec) AsSettled(run Settled) (*Study, error) {
	study := &Study{Alpha: run.Alpha, sizes: map[data.Cell]string{}}
	if run.Alpha == 0 {
		s.Grids = slices.DeleteFunc(slices.Clone(s.Grids), func(g Grid) bool { return g[data.FileAxis] != nil })
		var err error
		study, err = s.Resolve()
		if err != nil {
			return nil, err
		}
	}
	study.Claims = s.Claims
	study.Cells = run.Cells
	study.Seed = run.Seed
	study.Trials = run.Trials
	for i, cell := range run.Cells {
		if run.Sizes != nil {
			study.sizes[cell] = run.Sizes[i]
		} else if study.sizes[cell] == "" {
			// A flag made this cell. Taking its sizes as plain numbers never joins it to a wrong curve.
			study.sizes[cell] = cell.With(data.N, "").String()
		}
	}
	return study, nil
}
