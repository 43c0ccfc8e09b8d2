package figure

import (
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/tex"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// formulaSize makes the letters of a formula as tall as those of the text beside it.
const formulaSize = 1.1

// readMaths finds the formulas in what the author wrote, and refuses any to be shown that cannot be set.
func (f *Figure) readMaths() error {
	f.maths = tex.Read(append([]setting.Value{f.Title, f.XLabel, f.YLabel}, f.Style.Names...)...)
	shown := []string{f.Title.Text, f.XLabel.Text, f.YLabel.Text, f.Caption}
	for _, p := range f.points {
		shown = append(shown, p.line, p.panel)
	}
	return f.maths.Check(shown...)
}

// marked is a text as it is measured and drawn.
func (f *Figure) marked(text string) string { return doc.Printable(f.maths.Mark(text)) }

// textStyle is for marked text.
func (f *Figure) textStyle(size vg.Length) text.Style {
	style := textStyle(size)
	style.Handler = mathsHandler{plot.DefaultTextHandler, f.maths}
	return style
}

// mathsHandler sets lines of text in which marks stand for formulas.
type mathsHandler struct {
	text.Handler
	maths *tex.Maths
}

// pieces calls on each stretch of text and each formula in a line, with where it starts. It returns the width.
func (h mathsHandler) pieces(
	line string, face font.Face, words func(string, vg.Length), formula func(tex.Formula, vg.Length),
) (x vg.Length) {
	start := 0
	for at, r := range line {
		if found, ok := h.maths.Formula(r); ok {
			words(line[start:at], x)
			x += face.Width(line[start:at])
			formula(found, x)
			x += found.Width * formulaSize * face.Font.Size
			start = at + len(string(r))
		}
	}
	words(line[start:], x)
	return x + face.Width(line[start:])
}

func (h mathsHandler) width(line string, face font.Face) vg.Length {
	return h.pieces(line, face, func(string, vg.Length) {}, func(tex.Formula, vg.Length) {})
}

func (h mathsHandler) Box(line string, f font.Font) (width, height, depth vg.Length) {
	_, height, depth = h.Handler.Box(line, f)
	return h.width(line, h.Cache().Lookup(f, f.Size)), height, depth
}

func (h mathsHandler) Draw(c vg.Canvas, lines string, style text.Style, at vg.Point) {
	h.Handler.Draw(mathsCanvas{c, h, vg.Length(style.XAlign)}, lines, style, at)
}

// mathsCanvas takes each line from the plain handler, which aligns it as if a mark were one letter.
type mathsCanvas struct {
	vg.Canvas
	handler mathsHandler
	align   vg.Length
}

func (c mathsCanvas) FillString(face font.Face, at vg.Point, line string) {
	at.X += c.align * (c.handler.width(line, face) - face.Width(line))
	words := func(text string, x vg.Length) {
		// SVG drops the spaces at the start of a text.
		if trimmed := strings.TrimLeft(text, " "); trimmed != "" {
			c.Canvas.FillString(face, at.Add(vg.Point{X: x + face.Width(text) - face.Width(trimmed)}), trimmed)
		}
	}
	c.handler.pieces(line, face, words, func(formula tex.Formula, x vg.Length) {
		c.Fill(formula.Path(formulaSize*face.Font.Size, at.Add(vg.Point{X: x})))
	})
}
