package figure

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
)

// With more lines in a panel than mostBands, their bands would cover one another.
const mostBands = 3

// spot is a point of a curve, at its place along the axis.
type spot struct {
	x float64
	// alone means that no line joins it to a neighbour. It may then step aside, or the intervals
	// of several lines would merge.
	alone bool
	aside vg.Point
	summary.Value
}

func (f *Figure) curves() (x, y axis, paint panelPainter) {
	x = settingAxis(f.against[0], f.LogX, distinct(f.points, f.against[0]))
	y = f.metricAxis()
	crowded := slices.ContainsFunc(f.panels, func(panel []point) bool { return len(lines(panel)) > mostBands })
	banded := f.Intervals == bands || f.Intervals != bars && !crowded
	return x, y, func(p pen, panel []point) {
		for _, line := range lines(panel) { // The intervals lie behind every line.
			if f.Intervals != noIntervals {
				f.drawIntervals(p, f.looks[line[0].line], f.spots(line, x), y, banded)
			}
		}
		for _, line := range lines(panel) {
			drawCurve(p, f.looks[line[0].line], f.spots(line, x))
		}
	}
}

func (f *Figure) spots(line []point, x axis) (spots []spot) {
	count := vg.Length(len(f.legend))
	fromCentre := vg.Length(slices.Index(f.legend, line[0].line)) - (count-1)/2
	aside := vg.Point{X: min(maxStep, maxSpread/count) * fromCentre}
	onePlace := len(distinct(f.points, f.against[0])) <= 1
	for _, own := range line {
		if !f.drawable(own) {
			continue
		}
		text, ok := own.settings[f.against[0]]
		if !ok {
			// An estimator without this parameter is a level line across the panel.
			spots = append(spots, spot{x: x.low, Value: own.value}, spot{x: x.high, Value: own.value})
			continue
		}
		s := spot{Value: own.value}
		s.x, s.alone = x.place(text)
		if s.alone || onePlace { // Among other numbers, a number's place is its value.
			s.aside = aside
		}
		spots = append(spots, s)
	}
	slices.SortFunc(spots, func(a, b spot) int { return cmp.Compare(a.x, b.x) })
	if len(spots) == 1 || len(spots) > 1 && spots[1].alone {
		spots[0].alone = true
	}
	return spots
}

func (f *Figure) drawIntervals(p pen, style look, spots []spot, y axis, banded bool) {
	var band []vg.Point
	for _, s := range spots {
		low := p.at(s.x, y.clamp(s.Low, s.Estimate))
		high := p.at(s.x, y.clamp(s.High, s.Estimate))
		switch {
		case s.alone:
			ends := []vg.Point{low.Add(s.aside), high.Add(s.aside)}
			p.StrokeLines(draw.LineStyle{Color: style.colour, Width: barWidth}, ends)
		case banded:
			band = slices.Concat([]vg.Point{low}, band, []vg.Point{high})
		default:
			drawBar(p, style, low, high)
		}
	}
	p.FillPolygon(style.band(len(f.legend)), band)
}

// drawBar has caps, by which the ends of bars in the same place can be told apart.
func drawBar(p pen, style look, low, high vg.Point) {
	half := vg.Point{X: 2}
	p.StrokeLines(style.bar(),
		[]vg.Point{low, high}, []vg.Point{low.Sub(half), low.Add(half)}, []vg.Point{high.Sub(half), high.Add(half)})
}

func drawCurve(p pen, style look, spots []spot) {
	var joined []vg.Point
	for _, s := range spots {
		if !s.alone {
			joined = append(joined, p.at(s.x, s.Estimate))
		}
	}
	p.StrokeLines(style.line(), joined)
	for i, s := range spots {
		if s.alone {
			p.DrawGlyphNoClip(style.glyph(), p.at(s.x, s.Estimate).Add(s.aside))
		} else if i%(1+len(spots)/maxMarkers) == 0 {
			p.DrawGlyphNoClip(style.glyph(), p.at(s.x, s.Estimate))
		}
	}
}
