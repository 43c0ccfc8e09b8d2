package figure

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
)

// labels has a text for each point's values on these axes. A grid's name takes the place of some
// only if all the points with those values have it, so names never split or join panels or lines.
func (f *Figure) labels(axes []string) []string {
	plain := func(p point) string { return data.Describe(p.settingsOn(axes)) }
	named := map[string]string{}
	uses := map[string]int{}
	for _, points := range group.By(f.points, plain) {
		text := plain(points[0])
		settings := points[0].settingsOn(axes)
		if name := f.sharedName(points); slices.ContainsFunc(settings, name.StandsFor) {
			text = name.Describe(settings)
		}
		named[plain(points[0])] = text
		uses[text]++
	}
	labels := make([]string, len(f.points))
	for i, p := range f.points {
		labels[i] = plain(p)
		if text := named[labels[i]]; uses[text] == 1 {
			labels[i] = text
		}
	}
	return labels
}

func (f *Figure) sharedName(points []point) data.GridName {
	return f.names.Shared(points[0].Cell, cellsOf(points)...)
}

func cellsOf(points []point) []data.Cell {
	return group.Keys(points, func(p point) data.Cell { return p.Cell })
}

func (p point) settingsOn(axes []string) (settings []data.Setting) {
	for _, name := range axes {
		if p.settings[name] != "" {
			settings = append(settings, data.Setting{Axis: name, Value: p.settings[name]})
		}
	}
	return settings
}
