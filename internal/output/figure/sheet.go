package figure

import (
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// Sheet is panels of plain numbers, which need no study behind them.
type Sheet struct {
	Caption string
	Panels  []Panel
}

// Panel has the titles of its axes, and series of one kind.
type Panel struct {
	X, Y   string
	Kind   Kind
	Series []Series
	// Mark, unless nil, is where a dashed upright line stands.
	Mark *float64
}

// Kind says how a series is drawn.
type Kind int

// The kinds. Bars must be evenly spaced, and the first series stands in front.
const (
	Points Kind = iota
	Line
	Bars
)

// Series may have no name.
type Series struct {
	Name string
	X, Y []float64
	// Low and High, unless nil, are the edges of a band around a line.
	Low, High []float64
}

// sheetColours are a series' own, by its place.
var sheetColours = []color.Color{colours[0], colours[1]}

// sheetBand is a light tint of the first colour.
var sheetBand = color.RGBA{R: 0xcc, G: 0xe3, B: 0xf0, A: 0xff}

// Write draws the sheet as SVG.
func (s Sheet) Write(out io.Writer) error {
	const width, height, mostColumns = 230, 175, 3
	columns := min(len(s.Panels), mostColumns)
	rows := (len(s.Panels) + columns - 1) / columns
	surface, c := newCanvas("svg", vg.Length(columns*width), vg.Length(rows*height))
	tiles := draw.Tiles{
		Rows: rows, Cols: columns, PadX: 2 * margin, PadY: margin, PadRight: margin, PadBottom: margin / 2,
	}
	for i, panel := range s.Panels {
		panel.draw(tiles.At(c, i%columns, i/columns))
	}
	return writeSurface(out, "svg", surface)
}

func (panel Panel) draw(c draw.Canvas) {
	var xs, ys []float64
	for _, s := range panel.Series {
		xs, ys = append(xs, s.X...), slices.Concat(ys, s.Y, s.Low, s.High)
		if panel.Kind == Bars {
			half := (s.X[1] - s.X[0]) / 2
			xs, ys = append(xs, s.X[0]-half, s.X[len(s.X)-1]+half), append(ys, 0)
		}
	}
	if panel.Mark != nil {
		xs = append(xs, *panel.Mark)
	}
	x, y := newAxis(doc.Printable(panel.X), false, xs), newAxis(doc.Printable(panel.Y), false, ys)
	p := newPlot("", true, textStyle(labelSize))
	p.Add(painter(func(pen pen) {
		for k, s := range slices.Backward(panel.Series) {
			panel.paint(pen, s, sheetColours[k])
		}
		if panel.Mark != nil {
			dashed := draw.LineStyle{Color: color.Black, Width: barWidth, Dashes: dashes[1]}
			pen.StrokeLines(dashed, []vg.Point{pen.at(*panel.Mark, y.low), pen.at(*panel.Mark, y.high)})
		}
	}))
	x.apply(&p.X)
	y.apply(&p.Y)
	p.Draw(draw.Crop(c, 0, 0, 0, -lineHeight))

	at := vg.Point{X: c.Min.X + 2*swatch, Y: c.Max.Y - lineHeight/2}
	for k, s := range panel.Series {
		if s.Name != "" && s.X != nil {
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: sheetColours[k], Radius: 3, Shape: draw.BoxGlyph{}}, at)
			c.FillText(textStyle(labelSize), at.Add(vg.Point{X: margin}), s.Name)
			at.X += headingSlack*textStyle(labelSize).Width(s.Name) + 2*margin
		}
	}
}

func (panel Panel) paint(pen pen, s Series, colour color.Color) {
	var points, outline []vg.Point
	for i, low := range s.Low {
		outline = slices.Insert(outline, i, pen.at(s.X[i], low), pen.at(s.X[i], s.High[i]))
	}
	pen.FillPolygon(sheetBand, outline)
	for i, x := range s.X {
		points = append(points, pen.at(x, s.Y[i]))
		switch panel.Kind {
		case Bars:
			half := 0.45 * (s.X[1] - s.X[0])
			pen.FillPolygon(colour, []vg.Point{
				pen.at(x-half, 0), pen.at(x+half, 0), pen.at(x+half, s.Y[i]), pen.at(x-half, s.Y[i]),
			})
		case Points:
			pen.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: 1, Shape: draw.CircleGlyph{}}, points[i])
		case Line:
			pen.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: 2, Shape: draw.CircleGlyph{}}, points[i])
		}
	}
	if panel.Kind == Line {
		pen.StrokeLines(draw.LineStyle{Color: colour, Width: 1.3}, points)
	}
}

// Frame has the sheet's numbers.
func (s Sheet) Frame() *doc.Frame {
	frame := doc.NewFrame("x_axis", "y_axis", "series", "x", "y", "low", "high")
	for _, panel := range s.Panels {
		for _, series := range panel.Series {
			for i, x := range series.X {
				low, high := math.NaN(), math.NaN()
				if series.Low != nil {
					low, high = series.Low[i], series.High[i]
				}
				frame.Add(panel.X, panel.Y, series.Name, x, series.Y[i], low, high)
			}
		}
	}
	return frame
}
