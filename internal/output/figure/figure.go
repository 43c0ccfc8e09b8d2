package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/tex"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

const maxPanels, maxLines = 36, 30

// rounding is the size below which a metric counts as 0 on a log scale.
const rounding = 1e-13

// Figure is a Spec with its points, sorted into panels and lines.
type Figure struct {
	Spec
	// Caption gives the settings that all the points share.
	Caption string

	metric   *metric.Metric
	dataAxes []string
	names    data.GridNames
	points   []point
	against  []string
	panels   [][]point       // within a panel, those of a line stand together
	looks    map[string]look // by a line's name
	legend   []string
	maths    *tex.Maths
	// unmeasured lists the labels without any point.
	unmeasured []string
	// unfound counts the searches without a threshold, and failedFits the fits that failed in all searches.
	unfound, failedFits int
}

// New lays out a figure. The built-in estimators' names fix their looks.
func New(spec Spec, r summary.Report, builtins []string) (*Figure, error) {
	f := newFigure(spec, r)
	f.collect(r)
	if f.Plot == Trace {
		if err := f.collectTraces(r); err != nil {
			return nil, err
		}
	}
	f.points = slices.DeleteFunc(f.points, func(p point) bool { return !f.measured(p) })
	if len(f.points) == 0 {
		return nil, fmt.Errorf("there is nothing to draw: no estimator here has a measured %s", f.Metric)
	}
	return f, f.finish(r, builtins)
}

func newFigure(spec Spec, r summary.Report) *Figure {
	m := cmp.Or(metric.Find(r.Metrics, spec.Metric), timeRatio(r.Yardstick))
	spec.Legend = cmp.Or(spec.Legend, below)
	return &Figure{Spec: spec, dataAxes: dataAxes(r), names: r.GridNames, metric: m}
}

// finish sorts the points into panels and lines, and refuses a figure that cannot be drawn.
func (f *Figure) finish(r summary.Report, builtins []string) error {
	drawn := group.Keys(f.points, func(p point) string { return p.Label })
	labels := group.Keys(r.Rows(), func(row summary.Row) string { return row.Label })
	isDrawn := func(label string) bool { return slices.Contains(drawn, label) }
	f.unmeasured = slices.DeleteFunc(slices.Clone(labels), isDrawn)
	if f.Plot == Curve && f.Against == nil {
		f.Against = []setting.Value{{Text: f.widestAxis()}}
	}
	varying, lineAxes, err := f.sortSettings()
	if err != nil {
		return err
	}
	looks, err := f.estimatorLooks(labels, builtins)
	if err != nil {
		return err
	}
	f.arrange(varying, lineAxes, looks)
	if len(f.panels) > maxPanels || len(f.legend) > maxLines {
		return fmt.Errorf("the figure would have %d panels and %d lines, and the limits are %d and %d; "+
			"filter the results, or turn a parameter into lines", len(f.panels), len(f.legend), maxPanels, maxLines)
	}
	if !slices.ContainsFunc(f.points, f.drawable) {
		return errors.New("there is nothing to draw: a log axis needs values above 0")
	}
	return cmp.Or(f.readMaths(), f.checkRoom())
}

// sortSettings finds those that were asked for, captions those that are fixed, and returns the rest.
func (f *Figure) sortSettings() (varying, lineAxes []string, err error) {
	used, err := f.useSettings(slices.Concat(f.Against, f.Lines))
	if err != nil {
		return nil, nil, err
	}
	f.against = used[:len(f.Against)]
	lineAxes = used[len(f.Against):]
	asShares(f.points, slices.Concat(f.against, ratioTerms(used)))
	used = slices.Clone(used)
	for _, name := range used {
		if r, ok := parseRatio(name); ok {
			used = append(used, f.replacedTerm(r, used))
		} else if name == logDet {
			used = append(used, data.SNR)
		}
	}
	fixed, varying := f.sortUnused(used)
	f.Caption = f.caption(fixed)
	return varying, lineAxes, nil
}

// useSettings finds the named settings. An estimator's parameter that is used leaves its label.
func (f *Figure) useSettings(names []setting.Value) (used []string, err error) {
	known := knownSettings(f.points)
	for _, v := range names {
		name := v.Text
		axis := strings.ReplaceAll(name, "-", "_")
		for _, spelling := range []string{strings.TrimPrefix(axis, dataPrefix), axis} {
			if slices.Contains(f.dataAxes, spelling) {
				name = spelling
			}
		}
		// A bare name is a generator's parameter only if nothing else has it.
		if own := data.ParameterPrefix + name; !slices.Contains(known, name) && slices.Contains(known, own) {
			name = own
		}
		if name == logDet && slices.ContainsFunc(f.points, func(p point) bool { return p.settings[logDet] == "" }) {
			return nil, v.Errorf("that needs synthetic data with the same B in every trial")
		}
		if r, ok := parseRatio(name); ok {
			if err := f.checkRatio(r, known); err != nil {
				return nil, v.Errorf("%w", err)
			}
		}
		if !slices.Contains(known, name) {
			return nil, v.Errorf("%w", suggest.Unknown("parameter", name, known))
		}
		used = append(used, name)
		if slices.Contains(f.dataAxes, name) {
			continue
		}
		for i, p := range f.points {
			f.points[i].estimator = withoutParameter(p.estimator, strings.TrimPrefix(name, p.Name+"."))
		}
	}
	return used, nil
}

// widestAxis is the parameter with most values. SNR wins a tie, and then any other of the data.
func (f *Figure) widestAxis() string {
	candidates := slices.Concat([]string{data.SNR}, f.dataAxes, knownSettings(f.points))
	candidates = slices.DeleteFunc(candidates, func(name string) bool {
		return name == logDet || name == seedAxis || name == machineAxis || len(distinct(f.points, name)) == 0
	})
	byValueCount := func(a, b string) int { return len(distinct(f.points, a)) - len(distinct(f.points, b)) }
	return slices.MaxFunc(candidates, byValueCount)
}

// arrange gives each point its panel and its line, and each line its look.
func (f *Figure) arrange(panelAxes, lineAxes []string, own map[string]look) {
	titles := f.labels(panelAxes)
	pointLevels := f.labels(lineAxes)
	levels := group.Distinct(pointLevels)
	f.looks = map[string]look{}
	for k := range f.points {
		p := &f.points[k]
		p.panel, p.line = titles[k], p.estimator
		if f.Plot == Phase {
			p.panel = strings.TrimSuffix(p.estimator+": "+p.panel, ": ")
		}
		style := own[p.estimator]
		if level := pointLevels[k]; level != "" {
			p.line += ", " + level
			style = style.variant(slices.Index(levels, level), len(levels), len(own) == 1)
		}
		f.looks[p.line] = style
	}
	for _, panel := range group.By(f.points, func(p point) string { return p.panel }) {
		f.panels = append(f.panels, slices.Concat(lines(panel)...))
	}
	if f.Plot != Phase {
		f.legend = group.Keys(f.points, func(p point) string { return p.line })
	}
}

// inDrawingOrder puts highlighted lines last, so that they lie on top.
func (f *Figure) inDrawingOrder(panel []point) []point {
	var usual, highlighted []point
	for _, p := range panel {
		if f.looks[p.line].highlighted {
			highlighted = append(highlighted, p)
		} else {
			usual = append(usual, p)
		}
	}
	return append(usual, highlighted...)
}

func lines(panel []point) [][]point { return group.By(panel, func(p point) string { return p.line }) }

// drawable is false for a point that a log axis has no place for.
func (f *Figure) drawable(p point) bool {
	if f.Plot == Phase {
		return true
	}
	offY := f.LogY && p.value.Estimate < rounding
	offX := f.LogX && f.Plot == Curve && number(p.settings[f.against[0]]) <= 0
	return !offY && !offX
}
