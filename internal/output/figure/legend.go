package figure

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The places of a legend. It may also stand in a corner of the first panel.
const (
	below    = "below"
	above    = "above"
	right    = "right"
	noLegend = "none"
)

var corners = []string{"top-left", "top-right", "bottom-left", "bottom-right"}

// Sizes in points.
const legendSize, legendLine, legendSwatch, legendGap = 8, 11, 18, 3

// legend is a grid of lines' names, which read across.
type legend struct {
	names []string
	// widths has one for each column.
	widths []vg.Length
	size   vg.Point
}

func (f *Figure) legendInside() bool { return slices.Contains(corners, f.Legend) }

// newLegend has the names in so many columns.
func (f *Figure) newLegend(columns int) (l legend) {
	if f.Legend == noLegend || f.legend == nil {
		return l
	}
	l.names, l.widths = f.legend, make([]vg.Length, columns)
	for i, name := range l.names {
		width := legendSwatch + legendGap + f.slack()*f.textStyle(legendSize).Width(f.marked(name))
		l.widths[i%columns] = max(l.widths[i%columns], width)
	}
	for _, width := range l.widths {
		l.size.X += width + margin
	}
	l.size.X -= margin
	l.size.Y = vg.Length(legendLine * ((len(l.names) + columns - 1) / columns))
	return l
}

// slack gives text more room than it measures in an SVG, whose viewer may have a wider font.
func (f *Figure) slack() vg.Length {
	if f.Format == "svg" {
		return legendSlack
	}
	return 1
}

// legendAcross has the fewest rows that fit the width, and shares the names evenly among them.
func (f *Figure) legendAcross(width vg.Length) legend {
	for rows := 1; rows < len(f.legend); rows++ {
		if l := f.newLegend((len(f.legend) + rows - 1) / rows); l.size.X <= width {
			return l
		}
	}
	return f.newLegend(1)
}

// legendDown has the fewest columns that fit the height.
func (f *Figure) legendDown(height vg.Length) legend {
	rows := max(1, int(height/legendLine))
	return f.newLegend((len(f.legend) + rows - 1) / rows)
}

func (f *Figure) drawLegend(c draw.Canvas, l legend, topLeft vg.Point) {
	for row, names := range slices.Collect(slices.Chunk(l.names, max(1, len(l.widths)))) {
		at := topLeft.Sub(vg.Point{Y: legendLine * (vg.Length(row) + 0.5)})
		for column, name := range names {
			c.StrokeLine2(f.looks[name].line(), at.X, at.Y, at.X+legendSwatch, at.Y)
			c.DrawGlyphNoClip(f.looks[name].glyph(), at.Add(vg.Point{X: legendSwatch / 2}))
			c.FillText(f.textStyle(legendSize), at.Add(vg.Point{X: legendSwatch + legendGap}), f.marked(name))
			at.X += l.widths[column] + margin
		}
	}
}

// drawLegendOutside takes the rectangle of the panels.
func (f *Figure) drawLegendOutside(c draw.Canvas, l legend, panels vg.Rectangle) {
	centred := c.Center().X - l.size.X/2
	switch f.Legend {
	case below:
		f.drawLegend(c, l, vg.Point{X: centred, Y: panels.Min.Y - legendGap})
	case above:
		f.drawLegend(c, l, vg.Point{X: centred, Y: panels.Max.Y + legendGap + l.size.Y})
	case right:
		f.drawLegend(c, l, vg.Point{X: panels.Max.X + margin, Y: (panels.Min.Y + panels.Max.Y + l.size.Y) / 2})
	}
}

// drawLegendInside lets whatever it covers show through, so that no point is hidden.
func (f *Figure) drawLegendInside(panel draw.Canvas, l legend) {
	size := l.size.Add(vg.Point{X: 2 * legendGap, Y: legendGap})
	low := panel.Min.Add(vg.Point{X: legendGap, Y: legendGap})
	if strings.HasPrefix(f.Legend, "top") {
		low.Y = panel.Max.Y - legendGap - size.Y
	}
	if strings.HasSuffix(f.Legend, "right") {
		low.X = panel.Max.X - legendGap - size.X
	}
	panel.SetColor(color.NRGBA{R: 255, G: 255, B: 255, A: 190})
	panel.Fill(vg.Rectangle{Min: low, Max: low.Add(size)}.Path())
	f.drawLegend(panel, l, low.Add(vg.Point{X: legendGap, Y: size.Y - legendGap/2.0}))
}
