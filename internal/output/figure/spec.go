// Package figure draws a summary: curves, phase diagrams, and accuracy against time.
//
// [NewSpec] checks a request, [New] sorts a report's rows into panels and lines, and
// [Figure.Write] draws them as SVG, PDF or PNG. [NewTable] sets the same points out as one table.
package figure

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/tex"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Kinds of plot.
const (
	Curve = "curve"
	Phase = "phase"
	Time  = "time"
)

// Ways to draw a curve's intervals. The automatic one has bands for a few lines, and bars for more.
const (
	automatic   = "auto"
	bands       = "bands"
	bars        = "bars"
	noIntervals = "none"
)

// logDet is the axis of the paper's right-hand panels.
const logDet = "logdet"

// Formats lists the file types, by extension.
var Formats = []string{"svg", "pdf", "png"}

// Spec is a figure that was asked for.
type Spec struct {
	File, Format, Plot string
	Metric             string
	// Against names the horizontal axis, and for a phase diagram the vertical one too.
	// Lines names the parameters that share a panel. Any other that varies makes panels.
	Against, Lines []setting.Value
	LogX, LogY     bool
	// Size is 0 by 0 to suit the content. XLabel and YLabel replace the axes' own if they are set.
	Size                  vg.Point
	Title, XLabel, YLabel setting.Value
	NoCaption             bool
	Intervals             string
	// Legend is its place, and Highlight the label of an estimator to draw on top.
	Legend    string
	Highlight setting.Value
	// Style is what all the figures of a study share.
	Style Style
}

// NewSpec checks what can be checked without the results, which will have these metrics.
func NewSpec(r study.Figure, metrics []*metric.Metric) (Spec, error) {
	s := Spec{
		File: r.File.Text, Format: strings.ToLower(strings.TrimPrefix(filepath.Ext(r.File.Text), ".")),
		Title: r.Title, Against: r.Against.Items(), Lines: r.Lines.Items(), XLabel: r.XLabel, YLabel: r.YLabel,
		Highlight: r.Highlight,
	}
	var errPlot, errMetric error
	s.Plot, errPlot = choose(r.Plot, "plot", Curve, Phase, Time, Trace)
	s.Metric, errMetric = chooseMetric(r.Metric, metrics)
	if s.Plot == Trace {
		s.Metric, errMetric = traceName(r)
	}
	if err := cmp.Or(errPlot, errMetric, s.setLog(r.Log), s.setStyle(r)); err != nil {
		return s, err
	}
	twoAxes := len(s.Against) == 2 && s.Against[0].Text != s.Against[1].Text
	switch {
	case !slices.Contains(Formats, s.Format):
		return s, r.File.Errorf("end the name in .svg, .pdf or .png")
	case s.Plot == Phase && (!twoAxes || s.Lines != nil):
		return s, r.Plot.Errorf("it goes against two parameters, as in snr,m, and has no lines")
	case s.Plot == Curve && len(s.Against) > 1:
		return s, r.Against.Errorf("a curve goes against one parameter; the plot phase takes two")
	case s.Plot == Time && s.Against != nil:
		return s, r.Against.Errorf("this plot is against time")
	}
	return s, nil
}

func (s *Spec) setStyle(r study.Figure) error {
	var errSize, errIntervals, errLegend error
	s.Size, errSize = parseSize(r.Size)
	s.Intervals, errIntervals = choose(r.Intervals, "kind of interval", automatic, bands, bars, noIntervals)
	s.Legend, errLegend = choose(r.Legend, "place", append([]string{below, above, right, noLegend}, corners...)...)
	noCaption, errCaption := r.NoCaption.Or("no_caption", "false").OneOf("true", "false")
	s.NoCaption = noCaption == "true"
	return cmp.Or(errSize, errIntervals, errLegend, errCaption, tex.Check(r.Title, r.XLabel, r.YLabel))
}

func chooseMetric(name setting.Value, metrics []*metric.Metric) (string, error) {
	return choose(name, "metric", append(metric.Names(metrics), metric.TimeRatio)...)
}

// choose takes the first choice if the value is unset.
func choose(v setting.Value, kind string, choices ...string) (string, error) {
	if !v.IsSet() {
		return choices[0], nil
	}
	choice, err := v.OneOf(choices...)
	if err != nil {
		return "", v.Errorf("%w", suggest.Unknown(kind, v.Text, choices))
	}
	return choice, nil
}

func (s *Spec) setLog(axes setting.Value) error {
	for _, v := range axes.Items() {
		axis, err := choose(v, "axis", "x", "y")
		if err != nil {
			return err
		}
		s.LogX = s.LogX || axis == "x"
		s.LogY = s.LogY || axis == "y"
	}
	return nil
}

// DataFile is where the figure's numbers go.
func (s Spec) DataFile() string { return strings.TrimSuffix(s.File, filepath.Ext(s.File)) + ".csv" }

// settingTitle names the axis of a parameter.
func settingTitle(name string) string {
	if name == logDet {
		return "log det(I + B′B/σ²) / log n"
	}
	return data.Title(strings.TrimPrefix(name, dataPrefix))
}
