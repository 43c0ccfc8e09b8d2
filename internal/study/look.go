package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// Look is how an estimator is drawn in every figure, as it was written.
type Look struct {
	Label                                  setting.Value
	Colour, Dash, Marker, Width, Highlight setting.Value
}

// looks reads a mapping from labels to looks.
func (n node) looks() (looks []Look, err error) {
	entries, err := n.fields(nil)
	if err != nil {
		return nil, err
	}
	if len(entries) > maxEstimators {
		return nil, n.tooMany(len(entries), maxEstimators, "looks")
	}
	for _, entry := range entries {
		set, _, err := entry.scalars([]string{"colour", "color", "dash", "marker", "width", "highlight"}, "")
		if err != nil {
			return nil, err
		}
		label := entry.child(n.key, entry.Node).written(entry.key)
		looks = append(looks, Look{
			Label: label, Colour: cmp.Or(set["colour"], set["color"]), Dash: set["dash"], Marker: set["marker"],
			Width: set["width"], Highlight: set["highlight"],
		})
	}
	return looks, nil
}

// Labels lists those that the file's estimators will have.
func (s Spec) Labels() (labels []string) {
	for _, e := range s.Estimators {
		labels = append(labels, cmp.Or(e.Label, e.String()))
	}
	return labels
}

// Names lists the names that the author gave to estimators and grids. They may hold maths.
func (s Spec) Names() (names []setting.Value) {
	for _, e := range s.Estimators {
		label := e.Label
		if e.Tune != nil {
			label = e.Tune.Label
		}
		for _, p := range slices.Backward(e.Params) {
			label = strings.TrimSuffix(label, ":"+p.Name+"="+p.Value)
		}
		names = append(names, setting.Value{Text: label, Origin: e.Origin + " label"})
	}
	for _, grid := range s.Grids {
		names = append(names, grid[nameKey]...)
	}
	return slices.Compact(names)
}
