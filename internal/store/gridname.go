package store

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
)

// GridName is a name that a run gave to some of its cells.
type GridName struct {
	Name string `json:"name"`
	// Axes are those whose values the name stands for, and Cells are places in the run's list.
	Axes  []string `json:"axes,omitempty"`
	Cells []int    `json:"cells"`
}

// NewGridNames is the names of the cells as a run stores them.
func NewGridNames(cells []data.Cell, names data.GridNames) (stored []GridName) {
	places := map[string]int{}
	for i, cell := range cells {
		name := names[cell]
		if name.Text == "" {
			continue
		}
		place, ok := places[name.Text]
		if !ok {
			place = len(stored)
			places[name.Text] = place
			stored = append(stored, GridName{Name: name.Text})
			for _, s := range name.For {
				stored[place].Axes = append(stored[place].Axes, s.Axis)
			}
		}
		stored[place].Cells = append(stored[place].Cells, i)
	}
	return stored
}

// GridNames calls each cell what the latest run that lists it did. A name keeps only its latest
// meaning, so cells for which it once meant something else have none.
func (r *Results) GridNames() data.GridNames {
	names := data.GridNames{}
	meanings := map[string][]data.Setting{}
	for _, run := range r.Runs {
		if run.Vary != "" {
			continue // Its cells only stand for those that it searched.
		}
		for _, cell := range run.Cells {
			delete(names, cell)
		}
		for _, stored := range run.GridNames {
			for _, i := range stored.Cells {
				if i < 0 || i >= len(run.Cells) {
					continue // A damaged name is no reason to withhold the records.
				}
				name := data.GridName{Text: stored.Name}
				for _, axis := range stored.Axes {
					name.For = append(name.For, data.Setting{Axis: axis, Value: run.Cells[i].Text(axis)})
				}
				names[run.Cells[i]] = name
				meanings[name.Text] = name.For
			}
		}
	}
	for cell, name := range names {
		if !slices.Equal(name.For, meanings[name.Text]) {
			delete(names, cell)
		}
	}
	return names
}
