package tex

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"codeberg.org/go-fonts/latin-modern/lmmath"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
)

// Box is a formula or a part of one, in units of the font's size. Its origin is at the left of its baseline.
type Box struct {
	Width   vg.Length
	outline vg.Path
}

// These lengths are close to those that TeX uses in running text.
const (
	scriptSize, scriptSpace     = 0.7, 0.05
	superscriptRise, scriptDrop = 0.36, 0.16
	// axisHeight is that of a fraction's rule.
	axisHeight, ruleWidth = 0.25, 0.04
	// clearance is the least gap between two parts that stand one above the other.
	clearance = 0.08
	// unit is TeX's mu, in which spaces are measured.
	unit = 1.0 / 18
)

var mathFont = sync.OnceValues(func() (*sfnt.Font, error) { return sfnt.Parse(lmmath.TTF) })

// glyph is one character of Latin Modern Math, the font of LaTeX's own formulas.
func glyph(r rune) (Box, error) {
	font, err := mathFont()
	if err != nil {
		return Box{}, err
	}
	index, err := font.GlyphIndex(nil, r)
	if err != nil || index == 0 {
		return Box{}, fmt.Errorf("the maths font lacks %q", r)
	}
	outline, advance := Outline(font, r)
	if r == '′' { // The font's is small and raised already, where TeX's is made to be a superscript.
		return Box{advance, Placed(outline, 1.5, vg.Point{X: -0.1, Y: -0.6})}, nil
	}
	return Box{advance, outline}, nil
}

// Outline gives a character's shape and width at size 1. One that the font lacks is its empty box.
func Outline(font *sfnt.Font, r rune) (path vg.Path, advance vg.Length) {
	const em = 2048 * 64
	point := func(p fixed.Point26_6) vg.Point { return vg.Point{X: vg.Length(p.X) / em, Y: -vg.Length(p.Y) / em} }
	index, _ := font.GlyphIndex(nil, r)
	segments, _ := font.LoadGlyph(nil, index, em, nil)
	var last vg.Point
	for _, s := range segments {
		end := point(s.Args[0])
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(end)
		case sfnt.SegmentOpLineTo:
			path.Line(end)
		case sfnt.SegmentOpQuadTo: // PDF has only cubic curves.
			control := end
			end = point(s.Args[1])
			path.CubeTo(last.Add(control.Scale(2)).Scale(1.0/3), end.Add(control.Scale(2)).Scale(1.0/3), end)
		case sfnt.SegmentOpCubeTo:
			end = point(s.Args[2])
			path.CubeTo(point(s.Args[0]), point(s.Args[1]), end)
		}
		last = end
	}
	width, _ := font.GlyphAdvance(nil, index, em, xfont.HintingNone)
	return path, vg.Length(width) / em
}

// Placed scales a path, and then moves its origin to a point.
func Placed(path vg.Path, size vg.Length, at vg.Point) vg.Path {
	placed := slices.Clone(path)
	for i, step := range path {
		placed[i].Pos = at.Add(step.Pos.Scale(size))
		placed[i].Control = nil
		for _, control := range step.Control {
			placed[i].Control = append(placed[i].Control, at.Add(control.Scale(size)))
		}
	}
	return placed
}

// Path is the shape to fill, for a font's size.
func (b Box) Path(size vg.Length, at vg.Point) vg.Path { return Placed(b.outline, size, at) }

// ink bounds the outline. It is 0 for an empty one.
func (b Box) ink() (bounds vg.Rectangle) {
	for i, step := range b.outline {
		if i == 0 {
			bounds = vg.Rectangle{Min: step.Pos, Max: step.Pos}
		}
		bounds.Min = vg.Point{X: min(bounds.Min.X, step.Pos.X), Y: min(bounds.Min.Y, step.Pos.Y)}
		bounds.Max = vg.Point{X: max(bounds.Max.X, step.Pos.X), Y: max(bounds.Max.Y, step.Pos.Y)}
	}
	return bounds
}

func (b Box) asScript() Box { return Box{b.Width * scriptSize, b.Path(scriptSize, vg.Point{})} }

// with adds another box, whose origin goes to x and y.
func (b Box) with(other Box, x, y vg.Length) Box {
	return Box{max(b.Width, x+other.Width), slices.Concat(b.outline, other.Path(1, vg.Point{X: x, Y: y}))}
}

// stroke is a line through some points, which run from left to right.
func stroke(points ...vg.Point) (b Box) {
	for i, to := range points[1:] {
		from := points[i]
		along := to.Sub(from)
		length := vg.Length(math.Sqrt(float64(along.Dot(along))))
		across := vg.Point{X: -along.Y, Y: along.X}.Scale(ruleWidth / 2 / length)
		b.outline.Move(from.Sub(across))
		b.outline.Line(to.Sub(across))
		b.outline.Line(to.Add(across))
		b.outline.Line(from.Add(across))
		b.outline.Line(from.Sub(across))
		b.Width = to.X
	}
	return b
}

// scripted takes an empty box for a script that is absent.
func scripted(base, below, above Box) Box {
	below, above = below.asScript(), above.asScript()
	rise := max(superscriptRise, base.ink().Max.Y-superscriptRise)
	drop := max(scriptDrop, -base.ink().Min.Y)
	if above.outline != nil {
		drop = max(drop, below.ink().Max.Y+2*clearance-rise-above.ink().Min.Y)
	}
	// A slanted letter leans beyond its width, and only the superscript must clear that.
	b := base.with(below, base.Width, -drop).with(above, max(base.Width, base.ink().Max.X+scriptSpace/2), rise)
	b.Width += scriptSpace
	return b
}

func fraction(above, below Box) Box {
	above, below = above.asScript(), below.asScript()
	width := max(above.Width, below.Width) + 4*unit
	b := stroke(vg.Point{X: unit, Y: axisHeight}, vg.Point{X: width - unit, Y: axisHeight})
	b = b.with(above, (width-above.Width)/2, axisHeight+clearance-above.ink().Min.Y)
	b = b.with(below, (width-below.Width)/2, axisHeight-clearance-below.ink().Max.Y)
	b.Width = width
	return b
}

func root(inner Box) Box {
	const signWidth = 0.65
	top, bottom := inner.ink().Max.Y+2*clearance, inner.ink().Min.Y-clearance
	middle := (top + bottom) / 2
	sign := stroke(
		vg.Point{X: unit, Y: middle - clearance}, vg.Point{X: signWidth / 4, Y: middle},
		vg.Point{X: signWidth / 2, Y: bottom}, vg.Point{X: signWidth, Y: top},
		vg.Point{X: signWidth + inner.Width + unit, Y: top},
	)
	return sign.with(inner, signWidth, 0)
}

// accented centres a mark over the base's ink. It leaves the width as it is.
func accented(base, mark Box) Box {
	centre := func(r vg.Rectangle) vg.Length { return (r.Min.X + r.Max.X) / 2 }
	b := base.with(mark, centre(base.ink())-centre(mark.ink())+unit/2, base.ink().Max.Y+clearance-mark.ink().Min.Y)
	b.Width = base.Width
	return b
}

func overlined(base Box) Box {
	y := base.ink().Max.Y + clearance + ruleWidth
	return base.with(stroke(vg.Point{Y: y}, vg.Point{X: max(base.Width, unit), Y: y}), 0, 0)
}
