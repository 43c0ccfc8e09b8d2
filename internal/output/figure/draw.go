package figure

import (
	"bytes"
	"image/color"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Sizes in points.
const (
	panelWidth, panelHeight = 240, 180
	margin, lineHeight      = 8, 14
	// axisRoom is what an axis takes of a panel, and a tick needs tickWidth or tickHeight along it.
	axisRoom, tickWidth, tickHeight = 30, 24, 12
	swatch                          = 22
	shortestScale, longestScale     = 100, 180
)

// Font sizes in points.
const headingSize, labelSize = 10, 9

const (
	maxColumns = 4
	// longCaption is the most bytes of a caption that stay on one line.
	longCaption = 90
	// Text is given more room than it measures, since an SVG viewer's font may be wider.
	headingSlack, legendSlack = 1.35, 1.15
	pngDPI                    = 300
)

func textStyle(size vg.Length) text.Style {
	return text.Style{
		Color:   color.Black,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
		YAlign:  draw.YCenter,
	}
}

// Write draws the figure in its format.
func (f *Figure) Write(out io.Writer) error {
	l := f.layOut()
	surface, c := newCanvas(f.Format, l.width, l.height)
	for i, heading := range l.headings {
		style := f.textStyle(headingSize)
		style.XAlign = draw.XCenter
		c.FillText(style, vg.Point{X: l.width / 2, Y: l.height - margin - lineHeight*vg.Length(i)}, heading)
	}
	panels := draw.Crop(c, margin, -l.right, l.bottom, -l.top)
	f.drawPanels(panels, l)
	if f.Plot == Phase {
		f.drawScale(c, l.width)
	}
	f.drawLegendOutside(c, l.legend, panels.Rectangle)
	return writeSurface(out, f.Format, surface)
}

func newCanvas(format string, width, height vg.Length) (vg.CanvasWriterTo, draw.Canvas) {
	surface := newSurface(format, width, height)
	c := draw.NewCanvas(surface, width, height)
	c.FillPolygon(color.White, []vg.Point{{}, {X: width}, {X: width, Y: height}, {Y: height}})
	return surface, c
}

func writeSurface(out io.Writer, format string, surface vg.CanvasWriterTo) error {
	var file bytes.Buffer
	if _, err := surface.WriteTo(&file); err != nil {
		return err
	}
	content := file.Bytes()
	switch format {
	case "png":
		content = withResolution(content)
	case "svg":
		// A viewer without Liberation Sans can use Arial or Helvetica, which have the same widths.
		const family = "font-family:Liberation Sans"
		content = bytes.ReplaceAll(content, []byte(family+";"), []byte(family+",Arial,Helvetica,sans-serif;"))
	}
	_, err := out.Write(content)
	return err
}

func newSurface(format string, width, height vg.Length) vg.CanvasWriterTo {
	switch format {
	case "pdf":
		return outlining{vgpdf.New(width, height)}
	case "png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI))}
	default:
		return vgsvg.New(width, height)
	}
}

// panelPainter draws the points of one panel.
type panelPainter func(pen, []point)

func (f *Figure) drawPanels(c draw.Canvas, l layout) {
	plots := map[string]func() (axis, axis, panelPainter){
		Curve: f.curves, Phase: f.phases, Time: f.tradeoff, Trace: f.traces,
	}
	x, y, paint := plots[f.Plot]()
	x.relabel(f.XLabel.WithText(f.marked(f.XLabel.Text)))
	y.relabel(f.YLabel.WithText(f.marked(f.YLabel.Text)))
	tiles := draw.Tiles{Rows: l.rows, Cols: l.columns, PadX: margin, PadY: margin}
	for i, panel := range f.panels {
		p := newPlot(f.marked(panel[0].panel), f.Plot != Phase, f.textStyle(labelSize))
		tile := tiles.At(c, i%l.columns, i/l.columns)
		shrinkToFit(&p.Title.TextStyle, p.Title.Text, tile.Size().X)
		p.Add(painter(func(pen pen) { paint(pen, f.inDrawingOrder(panel)) }))
		inner := tile.Size().Sub(vg.Point{X: axisRoom + lineHeight, Y: axisRoom})
		if panel[0].panel != "" {
			inner.Y -= lineHeight
		}
		x.mostTicks, y.mostTicks = int(inner.X/tickWidth)+1, int(inner.Y/tickHeight)+1
		x.apply(&p.X)
		y.apply(&p.Y)
		fitLabel(&p.X, inner.X)
		fitLabel(&p.Y, inner.Y)
		drawPlot(p, tile)
		if i == 0 && f.legendInside() {
			f.drawLegendInside(p.DataCanvas(tile), l.legend)
		}
	}
}

// drawPlot sets the axes' labels itself. On a log axis gonum reckons a label to be near the far end,
// and shrinks the panel to make room for it there.
func drawPlot(p *plot.Plot, tile draw.Canvas) {
	across, up := p.X.Label, p.Y.Label
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		if a.Label.Text != "" {
			a.Label.Text = " " + strings.Repeat("\n ", strings.Count(a.Label.Text, "\n"))
		}
	}
	p.Draw(tile)
	panel := p.DataCanvas(tile)
	across.TextStyle.YAlign = draw.YBottom
	tile.FillText(across.TextStyle, vg.Point{X: panel.Center().X, Y: tile.Min.Y}, across.Text)
	up.TextStyle.YAlign, up.TextStyle.Rotation = draw.YTop, math.Pi/2
	tile.FillText(up.TextStyle, vg.Point{X: tile.Min.X, Y: panel.Center().Y}, up.Text)
}

// fitLabel breaks a label that is longer than its axis in two, or the panel would shrink to make room for it.
func fitLabel(a *plot.Axis, room vg.Length) {
	label, style := a.Label.Text, &a.Label.TextStyle
	if style.Width(label) <= room {
		return
	}
	for at, letter := range label {
		if letter != ' ' {
			continue
		}
		if broken := label[:at] + "\n" + label[at+1:]; style.Width(broken) < style.Width(a.Label.Text) {
			a.Label.Text = broken
		}
	}
	shrinkToFit(style, a.Label.Text, room)
}

func shrinkToFit(style *text.Style, label string, room vg.Length) {
	if excess := style.Width(label) / room; excess > 1 {
		style.Font.Size /= excess
	}
}

func newPlot(title string, ruled bool, labels text.Style) *plot.Plot {
	p := plot.New()
	p.Title.Text = title
	styles := []*text.Style{
		&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	}
	for _, style := range styles {
		style.Font, style.Handler = labels.Font, labels.Handler
	}
	p.X.Tick.Length, p.Y.Tick.Length = 4, 4
	p.Y.Label.Padding = 2
	if ruled {
		grid := plotter.NewGrid()
		grid.Horizontal.Color = color.Gray{Y: 220}
		grid.Vertical.Color = color.Gray{Y: 220}
		p.Add(grid)
	}
	return p
}

// scaleWidth is the least room for the key to a phase diagram's colours, with its title.
func (f *Figure) scaleWidth() vg.Length {
	return textStyle(labelSize).Width(f.metric.Title) + shortestScale + 4*margin
}

// drawScale is the key to a phase diagram's colours.
func (f *Figure) drawScale(c draw.Canvas, width vg.Length) {
	const steps, base = 60, margin + lineHeight/2
	scale := f.metricAxis()
	length := min(longestScale, max(shortestScale, shortestScale+width-f.scaleWidth()))
	left := (width - length + textStyle(labelSize).Width(scale.title)) / 2
	style := textStyle(labelSize)
	for step := range steps {
		from := left + length*vg.Length(step)/steps
		// Each shade runs to the right end and the next covers it, so that no seams show.
		strip := []vg.Point{
			{X: from, Y: base}, {X: left + length, Y: base},
			{X: left + length, Y: base + margin}, {X: from, Y: base + margin},
		}
		c.FillPolygon(shade((float64(step)+0.5)/steps), strip)
	}
	style.XAlign = draw.XCenter
	for _, tick := range scale.Ticks(scale.low, scale.high) {
		c.FillText(style, vg.Point{X: left + length*vg.Length(scale.share(tick.Value)), Y: margin}, tick.Label)
	}
	style.XAlign = draw.XRight
	c.FillText(style, vg.Point{X: left - margin, Y: base + margin/2}, scale.title)
}
