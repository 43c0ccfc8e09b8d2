package figure

import (
	"image/color"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlining draws text beyond ASCII as shapes, because gonum's PDF canvas garbles it.
type outlining struct{ vg.CanvasWriterTo }

// SetColor undoes the multiplication by alpha, which that canvas would apply again.
func (c outlining) SetColor(colour color.Color) {
	if colour != nil {
		colour = color.RGBA(color.NRGBAModel.Convert(colour).(color.NRGBA))
	}
	c.CanvasWriterTo.SetColor(colour)
}

func (c outlining) FillString(face font.Face, at vg.Point, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.CanvasWriterTo.FillString(face, at, text)
		return
	}
	const em = 2048 * 64
	var path vg.Path
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / em))
	}
	for _, r := range text {
		// A glyph that the font lacks is its empty box.
		glyph, _ := face.Face.GlyphIndex(nil, r)
		segments, _ := face.Face.LoadGlyph(nil, glyph, em, nil)
		var last vg.Point
		for _, s := range segments {
			end := point(s.Args[0])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
			case sfnt.SegmentOpLineTo:
				path.Line(end)
			default: // TrueType has only quadratic curves, and PDF only cubic ones
				control := end
				end = point(s.Args[1])
				path.CubeTo(last.Add(control.Scale(2)).Scale(1.0/3), end.Add(control.Scale(2)).Scale(1.0/3), end)
			}
			last = end
		}
		advance, _ := face.Face.GlyphAdvance(nil, glyph, em, xfont.HintingNone)
		at = point(fixed.Point26_6{X: advance})
	}
	c.Fill(path)
}
