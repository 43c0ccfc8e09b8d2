// Package figure draws a summary: curves, phase diagrams, and accuracy against time.
package figure

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Kinds of plot.
const (
	Curve = "curve"
	Phase = "phase"
	Time  = "time"
)

// logDet is the axis of the paper's right-hand panels.
const logDet = "logdet"

// Formats lists the file types, by extension.
var Formats = []string{"svg", "pdf", "png"}

// Spec is a figure that was asked for.
type Spec struct {
	File, Format, Plot, Title string
	Metric                    string
	// Against names the horizontal axis, and for a phase diagram the vertical one too.
	// Lines names the parameters that share a panel. Any other that varies makes panels.
	Against, Lines []study.Value
	LogX, LogY     bool
}

// NewSpec checks what can be checked without the results.
func NewSpec(f study.Figure) (s Spec, err error) {
	list := func(key string) []study.Value {
		if !f[key].IsSet() {
			return nil
		}
		return study.List(f[key].Origin, f[key].Text)
	}
	choice := func(v study.Value, kind string, choices ...string) string {
		if !v.IsSet() {
			return choices[0]
		}
		if err == nil && !slices.Contains(choices, v.Text) {
			err = v.Errorf("%w", suggest.Unknown(kind, v.Text, choices))
		}
		return v.Text
	}
	s = Spec{
		File: f["file"].Text, Format: strings.ToLower(strings.TrimPrefix(filepath.Ext(f["file"].Text), ".")), Title: f["title"].Text,
		Plot: choice(f["plot"], "plot", Curve, Phase, Time), Metric: choice(f["metric"], "metric", append(slices.Clone(record.MetricNames), study.TimeRatio)...),
		Against: list("against"), Lines: list("lines"),
	}
	for _, v := range list("log") {
		axis := choice(v, "axis", "x", "y")
		s.LogX = s.LogX || axis == "x"
		s.LogY = s.LogY || axis == "y"
	}
	switch {
	case err != nil:
	case !slices.Contains(Formats, s.Format):
		err = f["file"].Errorf("end the name in .svg, .pdf or .png")
	case s.Plot == Phase && (len(s.Against) != 2 || s.Against[0].Text == s.Against[1].Text || s.Lines != nil):
		err = f["plot"].Errorf("it goes against two parameters, as in snr,m, and has no lines")
	case s.Plot == Curve && len(s.Against) > 1:
		err = f["against"].Errorf("a curve goes against one parameter; the plot phase takes two")
	case s.Plot == Time && s.Against != nil:
		err = f["against"].Errorf("this plot is against time")
	}
	return s, err
}

// DataFile is where the figure's numbers go.
func (s Spec) DataFile() string { return strings.TrimSuffix(s.File, filepath.Ext(s.File)) + ".csv" }

var axisTitles = map[string]string{
	"snr": "SNR", logDet: "log det(I + B′B/σ²) / log n",
	"recovery": "exact recovery", "wrong_rows": "share of rows wrong", "perm_distance": "distance from the true permutation",
	"b_error": "relative error of B", "fit_error": "relative error of XB", "seconds": "median time (s)", study.TimeRatio: "time over oracle-b's",
}
