package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/study"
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

	points  []point
	against []string
	panels  []panel
	looks   map[string]look // by a line's name
	legend  []string
	// unmeasured lists the labels without any point.
	unmeasured []string
}

type panel struct {
	title string
	lines []line
}

type line struct {
	name   string
	points []point
}

// New lays out a figure. The built-in estimators' names fix their looks.
func New(spec Spec, r summary.Report, builtins []string) (*Figure, error) {
	points, err := collect(r, spec)
	if err != nil {
		return nil, err
	}
	f := &Figure{Spec: spec, points: points}
	for _, b := range r.Blocks {
		for _, row := range b.Rows {
			if !slices.ContainsFunc(points, func(p point) bool { return p.Label == row.Label }) {
				f.unmeasured = appendNew(f.unmeasured, row.Label)
			}
		}
	}
	if spec.Plot == Curve && spec.Against == nil {
		f.Against = []study.Value{{Text: widestAxis(points)}}
	}
	var used []string
	for _, v := range slices.Concat(f.Against, f.Lines) {
		name := v.Text
		if axis := strings.ReplaceAll(name, "-", "_"); slices.Contains(dataAxes, axis) {
			name = axis
		}
		if name == logDet && slices.ContainsFunc(points, func(p point) bool { return p.settings[logDet] == "" }) {
			return nil, v.Errorf("that needs synthetic data with the same B in every trial")
		}
		if known := knownSettings(points); !slices.Contains(known, name) {
			return nil, v.Errorf("%w", suggest.Unknown("parameter", name, known))
		}
		used = append(used, name)
		if !slices.Contains(dataAxes, name) {
			for i := range points {
				points[i].estimator = withoutParameter(points[i].estimator, name)
			}
		}
	}
	f.against = used[:len(f.Against)]
	asShares(points, f.against)
	if slices.Contains(used, logDet) {
		used = append(slices.Clone(used), "snr")
	}
	f.arrange(f.caption(used), used[len(f.Against):][:len(f.Lines)], builtins)
	if len(f.panels) > maxPanels || len(f.legend) > maxLines {
		return nil, fmt.Errorf("the figure would have %d panels and %d lines, and the limits are %d and %d; filter the results, or turn a parameter into lines",
			len(f.panels), len(f.legend), maxPanels, maxLines)
	}
	if !slices.ContainsFunc(points, f.drawable) {
		return nil, errors.New("there is nothing to draw: a log axis needs values above 0")
	}
	return f, nil
}

func widestAxis(points []point) string {
	candidates := slices.Concat([]string{"snr"}, synth.Axes, slices.DeleteFunc(knownSettings(points), func(name string) bool {
		return name == logDet || slices.Contains(dataAxes, name)
	}))
	return slices.MaxFunc(candidates, func(a, b string) int { return len(distinct(points, a)) - len(distinct(points, b)) })
}

// caption sets the Caption, and returns the unused parameters that vary.
func (f *Figure) caption(used []string) (varying []string) {
	var fixed []synth.Setting
	shown := f.points[0].source.Cell.Settings()
	for _, axis := range dataAxes {
		switch values := slices.DeleteFunc(distinct(f.points, axis), func(v string) bool { return v == "" }); {
		case slices.Contains(used, axis) || len(values) == 0:
		case len(values) > 1:
			varying = append(varying, axis)
		case axis == "seed" || slices.ContainsFunc(shown, func(s synth.Setting) bool { return s.Axis == axis }):
			fixed = append(fixed, synth.Setting{Axis: axis, Value: values[0]})
		}
	}
	byTrials := func(a, b point) int { return a.Trials - b.Trials }
	trials := report.Count(slices.MaxFunc(f.points, byTrials).Trials, "trial")
	if fewest := slices.MinFunc(f.points, byTrials).Trials; !strings.HasPrefix(trials, fmt.Sprint(fewest, " ")) {
		trials = fmt.Sprint(fewest, " to ", trials)
	}
	f.Caption = strings.TrimPrefix(synth.Describe(fixed)+"; ", "; ") + trials + " a point"
	if f.Plot != Phase {
		f.Caption += ", with 95% intervals"
	}
	var failed, missing int
	for _, p := range f.points {
		failed = failed + p.Failed
		missing = missing + p.Missing
	}
	if failed > 0 {
		f.Caption += "; " + report.Count(failed, "fit") + " failed"
	}
	if missing > 0 {
		f.Caption += "; " + report.Count(missing, "record") + " missing"
	}
	if f.searched() {
		f.Caption += "; biased: from a threshold search"
	}
	return varying
}

func (f *Figure) searched() bool {
	return slices.ContainsFunc(f.points, func(p point) bool { return p.Searched })
}

func describe(p point, names []string) string {
	var settings []synth.Setting
	for _, name := range names {
		if p.settings[name] != "" {
			settings = append(settings, synth.Setting{Axis: name, Value: p.settings[name]})
		}
	}
	return synth.Describe(settings)
}

func (f *Figure) arrange(panelAxes, lineAxes, builtins []string) {
	var estimators, levels []string
	for _, p := range f.points {
		estimators = appendNew(estimators, p.estimator)
		levels = appendNew(levels, describe(p, lineAxes))
	}
	own := estimatorLooks(estimators, builtins)
	f.looks = map[string]look{}
	for _, p := range f.points {
		title := describe(p, panelAxes)
		name := p.estimator
		level := describe(p, lineAxes)
		if f.Plot == Phase {
			title = strings.TrimSuffix(name+": "+title, ": ")
		}
		style := own[p.estimator]
		if level != "" {
			name = name + ", " + level
			style = style.variant(slices.Index(levels, level), len(levels), len(estimators) == 1)
		}
		f.looks[name] = style
		f.legend = appendNew(f.legend, name)

		i := slices.IndexFunc(f.panels, func(own panel) bool { return own.title == title })
		if i < 0 {
			i = len(f.panels)
			f.panels = append(f.panels, panel{title: title})
		}
		lines := &f.panels[i].lines
		j := slices.IndexFunc(*lines, func(own line) bool { return own.name == name })
		if j < 0 {
			j = len(*lines)
			*lines = append(*lines, line{name: name})
		}
		(*lines)[j].points = append((*lines)[j].points, p)
	}
	if f.Plot == Phase {
		f.legend = nil
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func axisTitle(name string) string { return cmp.Or(axisTitles[name], name) }

// drawable is false for a point that a log axis has no place for.
func (f *Figure) drawable(p point) bool {
	return f.Plot == Phase || !(f.LogY && p.value.Estimate < rounding || f.LogX && f.Plot == Curve && number(p.settings[f.against[0]]) <= 0)
}

// Remarks says what the picture leaves out, and where it may mislead.
func (f *Figure) Remarks() (remarks []string) {
	if hidden := slices.DeleteFunc(slices.Clone(f.points), f.drawable); len(hidden) > 0 {
		remarks = append(remarks, "a log axis leaves out "+report.Count(len(hidden), "point")+" at 0")
	}
	if f.unmeasured != nil {
		remarks = append(remarks, "there is no "+f.Metric+" to draw for "+strings.Join(f.unmeasured, ", "))
	}
	if f.searched() {
		remarks = append(remarks, "warning: some points are from a threshold search, "+summary.SearchWarning+"; draw from compare run instead")
	}
	return remarks
}
