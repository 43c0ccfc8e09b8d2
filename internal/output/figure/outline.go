package figure

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/unshuffle/unshuffle/internal/output/tex"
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
	var path vg.Path
	for _, r := range text {
		outline, advance := tex.Outline(face.Face, r)
		path = append(path, tex.Placed(outline, face.Font.Size, at)...)
		at.X += advance * face.Font.Size
	}
	c.Fill(path)
}
