package figure

import (
	"cmp"
	"hash/crc32"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unshuffle/unshuffle/internal/group"
)

func rgb(hex uint32) color.Color {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var (
	// colours are Okabe and Ito's, with three of Paul Tol's in place of their yellow, and then a grey and a violet.
	colours = []color.Color{
		rgb(0x0072B2), rgb(0xE69F00), rgb(0x009E73), rgb(0xD55E00), rgb(0xCC79A7),
		rgb(0x332288), rgb(0x999933), rgb(0x000000), rgb(0x56B4E9), rgb(0x882255),
		rgb(0x808080), rgb(0x9933CC),
	}
	// spareColours are not those of the built-ins that a plugin is usually set against.
	spareColours = []int{4, 5, 6, 9}
	dashes       = [][]vg.Length{nil, {6, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}, {3, 3}, {10, 3}, {6, 2, 1.5, 2, 1.5, 2}}
	markers      = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{},
		draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, polygon{corners: diamond, filled: true},
		polygon{corners: arrow, filled: true}, polygon{corners: wedge, filled: true},
		polygon{corners: diamond}, polygon{corners: wedge},
	}
)

// These corners are in units of a marker's radius.
var (
	diamond = []vg.Point{{X: -1.3}, {Y: 1.3}, {X: 1.3}, {Y: -1.3}}
	arrow   = []vg.Point{{X: -0.7, Y: 1.1}, {X: -0.7, Y: -1.1}, {X: 1.3}}
	wedge   = []vg.Point{{X: -1.1, Y: 0.7}, {X: 1.1, Y: 0.7}, {Y: -1.3}}
)

type polygon struct {
	corners []vg.Point
	filled  bool
}

func (g polygon) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	var corners []vg.Point
	for _, corner := range g.corners {
		corners = append(corners, at.Add(corner.Scale(style.Radius)))
	}
	if g.filled {
		c.FillPolygon(style.Color, corners)
	} else {
		c.StrokeLines(draw.LineStyle{Color: style.Color, Width: 0.5}, append(corners, corners[0]))
	}
}

// The usual width of a line and radius of a marker are in points. Those of a highlighted line are larger by a factor.
const lineWidth, markerRadius, heavierLine, largerMarker = 1.3, 2.6, 1.8, 1.2

// look is how a line is drawn.
type look struct {
	colour       color.Color
	dash, marker int
	// width is 0 for the usual one.
	width       vg.Length
	highlighted bool
}

// assignLooks gives each label what the author wished for, and otherwise the colour and marker that follow from its
// name alone, unless an earlier label has them. So no two share either while there are enough, and none share both
// dash and marker. A label's look does not depend on the lists after its own.
func assignLooks(builtins []string, wishes map[string]look, lists ...[]string) map[string]look {
	colourUses, markerUses := make([]int, len(colours)), make([]int, len(markers))
	for _, wish := range wishes {
		if i := slices.Index(colours, wish.colour); i >= 0 {
			colourUses[i] = 1
		}
		if wish.marker != unset {
			markerUses[wish.marker] = 1
		}
	}
	taken := map[[2]int]bool{}
	looks := map[string]look{}
	for _, label := range inOrderOfChoice(builtins, lists) {
		own, wished := wishes[label]
		if !wished {
			own = look{dash: unset, marker: unset}
		}
		slot := slices.Index(builtins, stem(label))
		colour := slot
		if slot < 0 {
			slot = int(crc32.ChecksumIEEE([]byte(stem(label))) >> 1)
			colour = spareColours[slot%len(spareColours)]
		}
		if own.colour == nil {
			own.colour = colours[leastUsed(colourUses, colour)]
		}
		if own.marker == unset {
			own.marker = leastUsed(markerUses, slot)
		}
		if own.dash == unset {
			own.dash = slot % len(dashes)
			for tries := 0; taken[[2]int{own.dash, own.marker}] && tries < len(dashes); tries++ {
				own.dash = (own.dash + 1) % len(dashes)
			}
		}
		taken[[2]int{own.dash, own.marker}] = true
		looks[label] = own
	}
	return looks
}

// inOrderOfChoice has the lists in turn. Within each, every estimator has its first form before any has a
// second, so that a sweep of one's parameter does not use up the colours. Built-in ones go first.
func inOrderOfChoice(builtins []string, lists [][]string) (ordered []string) {
	rank := func(label string) uint { return uint(slices.Index(builtins, stem(label))) } // Others go last.
	for _, list := range lists {
		form := map[string]int{}
		for _, forms := range group.By(group.Distinct(list), stem) {
			for i, label := range forms {
				form[label] = i
			}
		}
		ordered = append(ordered, slices.SortedFunc(slices.Values(list), func(a, b string) int {
			return cmp.Or(cmp.Compare(form[a], form[b]), cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
		})...)
	}
	return group.Distinct(ordered)
}

// stem is a label without its parameters.
func stem(label string) string {
	name, _, _ := strings.Cut(label, ":")
	return name
}

// leastUsed takes the first such entry from the wanted one on.
func leastUsed(uses []int, wanted int) int {
	chosen := wanted % len(uses)
	for fewest := slices.Min(uses); uses[chosen] > fewest; {
		chosen = (chosen + 1) % len(uses)
	}
	uses[chosen]++
	return chosen
}

// variant is the look at one of a parameter's values. Colour shows the value only where
// it need not show the estimator.
func (l look) variant(level, levels int, alone bool) look {
	l.marker = level % len(markers)
	if alone {
		l.colour = shade(0.85 * float64(level) / float64(max(levels-1, 1)))
		l.dash = (l.dash + level/len(markers)) % len(dashes)
	}
	return l
}

func (l look) line() draw.LineStyle {
	width := vg.Length(lineWidth)
	if l.highlighted {
		width *= heavierLine
	}
	return draw.LineStyle{Color: l.colour, Width: cmp.Or(l.width, width), Dashes: dashes[l.dash]}
}

func (l look) glyph() draw.GlyphStyle {
	radius := vg.Length(markerRadius)
	if l.highlighted {
		radius *= largerMarker
	}
	return draw.GlyphStyle{Color: l.colour, Radius: radius, Shape: markers[l.marker]}
}

func (l look) bar() draw.LineStyle { return draw.LineStyle{Color: l.faded(150), Width: 0.5} }

// band is fainter among many lines.
func (l look) band(lines int) color.Color { return l.faded(min(40, 100/lines)) }

func (l look) faded(alpha int) color.Color {
	c := color.NRGBAModel.Convert(l.colour).(color.NRGBA)
	c.A = uint8(alpha)
	return c
}

// viridis grows steadily lighter, so it reads in greyscale.
var viridis = func() palette.ColorMap {
	stops := []color.Color{rgb(0x440154), rgb(0x3B528B), rgb(0x21918C), rgb(0x5EC962), rgb(0xFDE725)}
	scale, _ := moreland.NewLuminance(stops)
	scale.SetMax(1)
	return scale
}()

func shade(share float64) color.Color {
	c, _ := viridis.At(min(max(share, 0), 1))
	return color.NRGBAModel.Convert(c)
}
