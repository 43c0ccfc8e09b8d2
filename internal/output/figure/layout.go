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
	// top, bottom and right are the room around the panels.
	top, bottom, right vg.Length
	rows, columns      int
	headings           []string
	legend             legend
}

// layOut keeps the type at one size, so a figure that is given a small one has less room for its panels.
func (f *Figure) layOut() layout {
	l := layout{width: f.Size.X, height: f.Size.Y, columns: f.panelColumns(), bottom: margin / 2, right: margin}
	l.rows = (len(f.panels) + l.columns - 1) / l.columns
	l.headings = f.headings(l.columns)
	if l.width == 0 {
		l.width = f.naturalWidth(l)
	} else {
		l.headings = f.wrapped(l.headings, l.width-2*margin)
	}
	l.top = vg.Length(margin + lineHeight*len(l.headings))
	if f.Plot == Phase {
		l.bottom = margin + 2*lineHeight
	}
	panelsHeight := vg.Length(max(l.rows*panelHeight, 4*panelHeight/3))
	if l.height > 0 {
		panelsHeight = l.height - l.top - l.bottom
	}
	f.placeLegend(&l, panelsHeight)
	if l.height == 0 {
		l.height = l.top + l.bottom + panelsHeight
	}
	return l
}

// placeLegend takes the legend's room from the panels, unless the figure is free to grow.
func (f *Figure) placeLegend(l *layout, panelsHeight vg.Length) {
	switch {
	case f.legend == nil:
	case f.Legend == below:
		l.legend = f.legendAcross(l.width - margin)
		l.bottom += l.legend.size.Y + legendGap
	case f.Legend == above:
		l.legend = f.legendAcross(l.width - margin)
		l.top += l.legend.size.Y
	case f.Legend == right:
		l.legend = f.legendDown(panelsHeight)
		l.right += l.legend.size.X + margin/2
		if f.Size.X == 0 {
			l.width += l.right - margin
		}
	case f.legendInside():
		l.legend = f.legendDown(panelsHeight/vg.Length(l.rows) - axisRoom - lineHeight)
		if f.Size.X == 0 {
			l.width = max(l.width, f.leastWidth(*l))
		}
	}
}

func (f *Figure) naturalWidth(l layout) vg.Length {
	width := vg.Length(max(l.columns*panelWidth, 3*panelWidth/2))
	for _, heading := range l.headings {
		width = max(width, headingSlack*f.textStyle(headingSize).Width(heading))
	}
	return max(width, f.newLegend(1).size.X+2*margin)
}

func (f *Figure) leastWidth(l layout) vg.Length {
	panel := vg.Length(leastPanelWidth)
	if f.legendInside() {
		panel = max(panel, l.legend.size.X+4*legendGap+axisRoom+lineHeight)
	}
	width := max(vg.Length(l.columns)*panel+margin+l.right, l.legend.size.X+margin)
	if f.Plot == Phase {
		width = max(width, f.scaleWidth())
	}
	return width
}

// checkRoom refuses a size at which parts would overlap, or be cut off.
func (f *Figure) checkRoom() error {
	l := f.layOut()
	width := f.leastWidth(l)
	height := l.top + l.bottom + vg.Length(l.rows*leastPanelHeight)
	if f.Size.X == 0 || l.width >= width && l.height >= height {
		return nil
	}
	inches := func(length vg.Length) float64 { return math.Ceil(float64(10*length/vg.Inch)) / 10 }
	return fmt.Errorf("that size has no room for %s and %s, which need %vx%vin; "+
		"give a larger one, leave out the caption, move the legend, or filter the results",
		doc.Count(len(f.panels), "panel"), doc.Count(len(f.legend), "line"),
		inches(max(width, l.width)), inches(max(height, l.height)))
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
		headings = strings.Split(trialsStart.ReplaceAllString(f.marked(f.Caption), "\n$1"), "\n")
	default:
		headings = []string{f.marked(f.Caption)}
	}
	if f.Title.Text != "" {
		headings = slices.Insert(headings, 0, f.marked(f.Title.Text))
	}
	return headings
}

// wrapped breaks headings between words.
func (f *Figure) wrapped(headings []string, width vg.Length) (lines []string) {
	letterWidth := func(r rune) float64 { return float64(f.slack() * f.textStyle(headingSize).Width(string(r))) }
	for _, heading := range headings {
		for _, line := range doc.Wrap(heading, float64(width), " ", letterWidth) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
