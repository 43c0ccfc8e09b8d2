package figure

import (
	"hash/crc32"
	"image/color"
	"slices"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func rgb(hex uint32) color.Color {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var (
	// colours are Okabe and Ito's, with three of Paul Tol's in place of their yellow.
	colours = []color.Color{
		rgb(0x0072B2), rgb(0xE69F00), rgb(0x009E73), rgb(0xD55E00), rgb(0xCC79A7),
		rgb(0x332288), rgb(0x999933), rgb(0x000000), rgb(0x56B4E9), rgb(0x882255),
	}
	// spareColours are not those of the built-ins that a plugin is usually set against.
	spareColours = []int{4, 5, 6, 9}
	dashes       = [][]vg.Length{nil, {6, 2}, {1.5, 1.5}, {6, 2, 1.5, 2}, {3, 3}, {10, 3}, {6, 2, 1.5, 2, 1.5, 2}}
	markers      = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{},
		draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}, diamond{},
	}
)

type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 1.3 * style.Radius
	corners := []vg.Point{
		{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r},
		{X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r},
	}
	c.FillPolygon(style.Color, corners)
}

// look is how a line is drawn. No two in a figure have the same dash and marker, so
// they differ in greyscale too.
type look struct {
	colour       color.Color
	dash, marker int
}

// estimatorLooks depends on each label alone, unless two of them collide.
func estimatorLooks(labels, builtins []string) map[string]look {
	slots := len(dashes) * len(markers) // coprime, so each slot has a pair of its own
	looks := map[string]look{}
	taken := map[int]bool{}
	for _, label := range slices.Sorted(slices.Values(labels)) {
		slot := slices.Index(builtins, label)
		colour := slot
		if slot < 0 {
			free := slots - len(builtins)
			own := int(crc32.ChecksumIEEE([]byte(label))) % free
			for tries := 0; taken[own] && tries < free; tries++ {
				own = (own + 1) % free
			}
			taken[own] = true
			slot = len(builtins) + own
			colour = spareColours[own%len(spareColours)]
		}
		looks[label] = look{colours[colour%len(colours)], slot % len(dashes), slot % len(markers)}
	}
	return looks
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
	return draw.LineStyle{Color: l.colour, Width: 1.3, Dashes: dashes[l.dash]}
}

func (l look) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: l.colour, Radius: 2.6, Shape: markers[l.marker]}
}

// band is fainter among many lines.
func (l look) band(lines int) color.Color {
	c := color.NRGBAModel.Convert(l.colour).(color.NRGBA)
	c.A = uint8(min(50, 180/lines))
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
