package figure

import (
	"cmp"
	"image/color"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Style is what all the figures of a study share.
type Style struct {
	// Labels lists the study's estimators. They all get looks, whichever of them a figure shows.
	Labels []string
	// Others lists further estimators in its results, which take the looks that are left.
	Others []string
	// Looks are those that the author set. Of two for a label, the later wins.
	Looks []study.Look
	// Names are the author's own texts, which may hold maths.
	Names []setting.Value
}

// Add takes in a study.
func (s *Style) Add(spec study.Spec) {
	s.Labels = append(s.Labels, spec.Labels()...)
	s.Looks = append(s.Looks, spec.Looks...)
	s.Names = append(s.Names, spec.Names()...)
}

// Check refuses a look that is badly written, or that names none of these estimators and none of the study's.
func (s Style) Check(labels []string) error {
	for _, written := range s.Looks {
		_, err := readLook(written)
		if err := cmp.Or(err, checkLabel(written.Label, slices.Concat(s.Labels, labels))); err != nil {
			return err
		}
	}
	return nil
}

// CheckHighlight refuses a highlight that names none of these estimators and none of the study's.
func (s Spec) CheckHighlight(labels []string) error {
	if !s.Highlight.IsSet() {
		return nil
	}
	return checkLabel(s.Highlight, slices.Concat(s.Style.Labels, s.Style.Others, labels))
}

func checkLabel(name setting.Value, labels []string) error {
	if slices.ContainsFunc(labels, func(label string) bool { return covers(name.Text, label) }) {
		return nil
	}
	return name.Errorf("%w", suggest.Unknown("label", name.Text, group.Distinct(labels)))
}

// covers reports whether the label is the name, or the name with parameters.
func covers(name, label string) bool { return label == name || strings.HasPrefix(label, name+":") }

// The names that a study gives to colours, dashes and markers are in the order of those.
var (
	colourNames = strings.Fields("blue orange green red pink indigo olive black sky wine grey violet")
	dashNames   = strings.Fields("solid dashed dotted dash-dot short-dash long-dash dash-dot-dot")
	markerNames = strings.Fields("circle square triangle open-circle open-square open-triangle cross diamond " +
		"arrow wedge open-diamond open-wedge")
	hexColour = regexp.MustCompile(`^#[0-9a-fA-F]{6}$`)
)

// unset stands for a dash or a marker that the author left open.
const unset = -1

// readLook leaves the colour nil, and the width 0, unless they are set.
func readLook(written study.Look) (l look, err error) {
	var errColour, errDash, errMarker, errWidth error
	l.colour, errColour = readColour(written.Colour)
	l.dash, errDash = placeAmong(written.Dash, "dash", dashNames)
	l.marker, errMarker = placeAmong(written.Marker, "marker", markerNames)
	if written.Width.IsSet() {
		l.width = vg.Length(written.Width.Float())
		if !(l.width >= 0.1 && l.width <= 6) {
			errWidth = written.Width.Errorf("use a number of points from 0.1 to 6; the usual is %v", lineWidth)
		}
	}
	highlight, errHighlight := written.Highlight.Or("highlight", "false").OneOf("true", "false")
	l.highlighted = highlight == "true"
	if l.highlighted && l.dash == unset {
		l.dash = 0
	}
	return l, cmp.Or(errColour, errDash, errMarker, errWidth, errHighlight)
}

func readColour(v setting.Value) (color.Color, error) {
	if !v.IsSet() {
		return nil, nil
	}
	if hexColour.MatchString(v.Text) {
		hex, err := strconv.ParseUint(v.Text[1:], 16, 32)
		return rgb(uint32(hex)), err
	}
	place, err := placeAmong(v, "colour", colourNames)
	if err != nil {
		return nil, v.Errorf("use a code in quotes, such as '#0072B2', or one of %s", strings.Join(colourNames, ", "))
	}
	return colours[place], nil
}

func placeAmong(v setting.Value, kind string, names []string) (int, error) {
	if !v.IsSet() {
		return unset, nil
	}
	name, err := choose(v, kind, names...)
	return slices.Index(names, name), err
}

// wishes has what the author set for each of the labels. A look for a label with its parameters wins over one
// for the bare label.
func (s Style) wishes(labels []string) (map[string]look, error) {
	written := slices.Clone(s.Looks)
	slices.SortStableFunc(written, func(a, b study.Look) int { return len(a.Label.Text) - len(b.Label.Text) })
	wishes := map[string]look{}
	for _, w := range written {
		wish, err := readLook(w)
		if err != nil {
			return nil, err
		}
		for _, label := range labels {
			if covers(w.Label.Text, label) {
				wishes[label] = wish
			}
		}
	}
	return wishes, nil
}

// estimatorLooks has the look of each estimator that is drawn. Labels lists all those in the report.
func (f *Figure) estimatorLooks(labels, builtins []string) (map[string]look, error) {
	all := slices.Concat(f.Style.Labels, f.Style.Others, labels)
	wishes, err := f.Style.wishes(all)
	if err := cmp.Or(err, f.CheckHighlight(labels)); err != nil {
		return nil, err
	}
	byLabel := assignLooks(builtins, wishes, f.Style.Labels, all)
	drawnAs := map[string]string{}
	for _, p := range f.points {
		drawnAs[p.Label] = p.estimator
	}
	looks := map[string]look{}
	for _, points := range group.By(f.points, func(p point) string { return p.estimator }) {
		// A line through a parameter's values looks like the first of them, even if that is filtered out.
		label, name := points[0].Label, points[0].estimator
		isForm := func(other string) bool { return cmp.Or(drawnAs[other], name) == name && covers(name, other) }
		if first := slices.IndexFunc(all, isForm); first >= 0 && label != name {
			label = all[first]
		}
		own := byLabel[label]
		if f.Highlight.IsSet() && covers(f.Highlight.Text, label) {
			own.highlighted = true
		}
		looks[name] = own
	}
	return looks, nil
}
