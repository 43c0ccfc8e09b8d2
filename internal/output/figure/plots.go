package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
)

const (
	// barWidth is the width of an interval's bar, in points.
	barWidth = 0.8
	// Neighbouring bars stand maxStep points apart, or closer if together they would exceed maxSpread.
	maxStep, maxSpread = 5, 20
	// A line with more points than maxMarkers, or an axis with more than maxTicks, marks only some.
	maxMarkers, maxTicks = 25, 8
)

// pen draws in the units of the data.
type pen struct {
	draw.Canvas
	at func(x, y float64) vg.Point
}

// painter is a plot.Plotter.
type painter func(pen)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	paint(pen{c, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} }})
}

// valueAxis covers the intervals, and on a linear scale starts from 0.
func (f *Figure) valueAxis(m *metric.Metric, log bool, value func(point) summary.Value) axis {
	values := []float64{0}
	if m.Summary == metric.Share {
		values = append(values, 1)
	}
	for _, p := range f.points {
		if f.drawable(p) && (!log || value(p).Estimate >= rounding) {
			values = append(values, value(p).Estimate, value(p).Low, value(p).High)
		}
	}
	return newAxis(m.Title, log, values)
}

func (f *Figure) metricAxis() axis {
	return f.valueAxis(f.metric, f.LogY, func(p point) summary.Value { return p.value })
}

func (f *Figure) tradeoff() (x, y axis, paint panelPainter) {
	time := func(p point) summary.Value { return p.Value(metric.Seconds) }
	x = f.valueAxis(metric.Seconds, true, time)
	y = f.metricAxis()
	return x, y, func(p pen, panel []point) {
		for _, own := range panel {
			style := f.looks[own.line]
			t, v := time(own), own.value
			if f.drawable(own) {
				seconds := x.clamp(t.Estimate, x.low)
				bar := draw.LineStyle{Color: style.colour, Width: barWidth, Dashes: dashes[style.dash]}
				left := p.at(x.clamp(t.Low, seconds), v.Estimate)
				right := p.at(x.clamp(t.High, seconds), v.Estimate)
				bottom := p.at(seconds, y.clamp(v.Low, v.Estimate))
				top := p.at(seconds, y.clamp(v.High, v.Estimate))
				if f.Intervals != noIntervals {
					p.StrokeLines(bar, []vg.Point{left, right}, []vg.Point{bottom, top})
				}
				p.DrawGlyphNoClip(style.glyph(), p.at(seconds, v.Estimate))
			}
		}
	}
}

// phases gives each listed value a tile of the same size.
func (f *Figure) phases() (x, y axis, paint panelPainter) {
	var values [2][]string
	var axes [2]axis
	for i, name := range f.against {
		values[i] = distinct(f.points, name)
		count := float64(len(values[i]))
		// The limits are drawn in by the margin that the axis adds, so the tiles fill the panel.
		inset := count / 42
		axes[i] = axis{title: settingTitle(name), low: -0.5 + inset, high: count - 0.5 - inset, finite: math.Inf(-1)}
		for k := 0; k < len(values[i]); k += 1 + (len(values[i])-1)/maxTicks {
			label := values[i][k]
			if v := number(label); !math.IsNaN(v) && v != math.Trunc(v) {
				label = short(stats.Round(v, 3))
			}
			axes[i].named = append(axes[i].named, plot.Tick{Value: float64(k), Label: label})
		}
	}
	scale := f.metricAxis()
	return axes[0], axes[1], func(p pen, panel []point) {
		for _, own := range panel {
			i := float64(slices.Index(values[0], own.settings[f.against[0]]))
			j := float64(slices.Index(values[1], own.settings[f.against[1]]))
			if i >= 0 && j >= 0 {
				tile := []vg.Point{p.at(i-0.5, j-0.5), p.at(i+0.5, j-0.5), p.at(i+0.5, j+0.5), p.at(i-0.5, j+0.5)}
				p.FillPolygon(shade(scale.share(own.value.Estimate)), tile)
			}
		}
	}
}
