package figure

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// trialsStart is where a long caption breaks.
var trialsStart = regexp.MustCompile(`; (\d+( to \d+)? trial)`)

// layout is where a figure's parts go.
type layout struct {
	width, height vg.Length
	// top and bottom are the room above and below the panels.
	top, bottom   vg.Length
	rows, columns int
	headings      []string
	legend        [][]string
}

// layOut keeps the type at one size, so a figure that is given a small one has less room for its panels.
func (f *Figure) layOut() layout {
	l := layout{width: f.Size.X, height: f.Size.Y, columns: f.panelColumns()}
	l.rows = (len(f.panels) + l.columns - 1) / l.columns
	l.headings = f.headings(l.columns)
	if l.width == 0 {
		l.width = f.naturalWidth(l)
	} else {
		l.headings = wrapped(l.headings, l.width-2*margin)
	}
	l.legend = f.legendRows(l.width - 2*margin)
	l.top = vg.Length(margin + lineHeight*len(l.headings))
	l.bottom = vg.Length(margin + lineHeight*len(l.legend))
	if f.Plot == Phase {
		l.bottom += 2 * lineHeight
	}
	if l.height == 0 {
		l.height = l.top + l.bottom + vg.Length(max(l.rows*panelHeight, 4*panelHeight/3))
	}
	return l
}

func (f *Figure) naturalWidth(l layout) vg.Length {
	width := vg.Length(max(l.columns*panelWidth, 3*panelWidth/2))
	for _, heading := range l.headings {
		width = max(width, headingSlack*textStyle(headingSize).Width(heading))
	}
	for _, name := range f.legend {
		width = max(width, entryWidth(name)+2*margin)
	}
	return width
}

// checkRoom refuses a size at which parts would overlap, or be cut off.
func (f *Figure) checkRoom() error {
	l := f.layOut()
	width := vg.Length(l.columns*leastPanelWidth + 2*margin)
	for _, name := range f.legend {
		width = max(width, entryWidth(name))
	}
	if f.Plot == Phase {
		width = max(width, f.scaleWidth())
	}
	height := l.top + l.bottom + vg.Length(l.rows*leastPanelHeight)
	if f.Size.X == 0 || l.width >= width && l.height >= height {
		return nil
	}
	inches := func(length vg.Length) float64 { return math.Ceil(float64(10*length/vg.Inch)) / 10 }
	return fmt.Errorf("that size has no room for %s and %s, which need %vx%vin; "+
		"give a larger one, leave out the caption, or filter the results", doc.Count(len(f.panels), "panel"),
		doc.Count(len(f.legend), "line"), inches(max(width, l.width)), inches(max(height, l.height)))
}

// panelColumns keeps the grid about square, except that three panels stand in one row. Under a
// given size it keeps each panel's shape close to the usual one.
func (f *Figure) panelColumns() int {
	panels := len(f.panels)
	if f.Size.X > 0 {
		ideal := math.Sqrt(float64(panels) * float64(f.Size.X/f.Size.Y) * panelHeight / panelWidth)
		rows := max(1, int(math.Round(float64(panels)/ideal)))
		return (panels + rows - 1) / rows
	}
	if panels == 3 {
		return 3
	}
	side := int(math.Ceil(math.Sqrt(float64(panels))))
	return min(panels, side, maxColumns)
}

// headings are the lines above the panels: the title, if any, and then the caption.
func (f *Figure) headings(columns int) (headings []string) {
	switch {
	case f.NoCaption:
	case columns == 1 || len(f.Caption) > longCaption:
		headings = strings.Split(trialsStart.ReplaceAllString(f.Caption, "\n$1"), "\n")
	default:
		headings = []string{f.Caption}
	}
	if f.Title != "" {
		headings = slices.Insert(headings, 0, doc.Printable(f.Title))
	}
	return headings
}

// wrapped breaks headings between words.
func wrapped(headings []string, width vg.Length) (lines []string) {
	letterWidth := func(r rune) float64 { return float64(legendSlack * textStyle(headingSize).Width(string(r))) }
	for _, heading := range headings {
		for _, line := range doc.Wrap(heading, float64(width), " ", letterWidth) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
