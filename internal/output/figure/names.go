package figure

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
)

// labels has a text for each point's values on these axes. A grid's name takes the place of some
// only if all the points with those values have it, so names never split or join panels or lines.
func (f *Figure) labels(axes []string) []string {
	groups := map[string][]point{}
	for _, p := range f.points {
		plain := data.Describe(p.settingsOn(axes))
		groups[plain] = append(groups[plain], p)
	}
	named := map[string]string{}
	uses := map[string]int{}
	for plain, points := range groups {
		settings := points[0].settingsOn(axes)
		named[plain] = plain
		if name := f.sharedName(points); slices.ContainsFunc(settings, name.StandsFor) {
			named[plain] = name.Describe(settings)
		}
		uses[named[plain]]++
	}
	labels := make([]string, len(f.points))
	for i, p := range f.points {
		labels[i] = data.Describe(p.settingsOn(axes))
		if text := named[labels[i]]; uses[text] == 1 {
			labels[i] = text
		}
	}
	return labels
}

func (f *Figure) sharedName(points []point) data.GridName {
	cells := make([]data.Cell, len(points))
	for i, p := range points {
		cells[i] = p.source.Cell
	}
	return f.names.Shared(cells[0], cells...)
}

func (p point) settingsOn(axes []string) (settings []data.Setting) {
	for _, name := range axes {
		if p.settings[name] != "" {
			settings = append(settings, data.Setting{Axis: name, Value: p.settings[name]})
		}
	}
	return settings
}
