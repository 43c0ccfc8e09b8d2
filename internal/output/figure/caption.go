package figure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// sortUnused splits the other settings into those that a caption names and those that vary.
func (f *Figure) sortUnused(used []string) (fixed []data.Setting, varying []string) {
	shown := f.points[0].Cell.Settings()
	for _, axis := range f.dataAxes {
		values := slices.DeleteFunc(distinct(f.points, axis), func(v string) bool { return v == "" })
		isShown := func(s data.Setting) bool { return s.Axis == strings.TrimPrefix(axis, dataPrefix) }
		switch {
		case slices.Contains(used, axis) || len(values) == 0:
		case len(values) > 1:
			varying = append(varying, axis)
		case axis == seedAxis || slices.ContainsFunc(shown, isShown):
			fixed = append(fixed, data.Setting{Axis: strings.TrimPrefix(axis, dataPrefix), Value: values[0]})
		}
	}
	return fixed, varying
}

func (f *Figure) caption(fixed []data.Setting) string {
	var parts []string
	if fixed != nil {
		parts = append(parts, f.sharedName(f.points).Describe(fixed))
	}
	parts = append(parts, f.trialsCaption())
	if f.Plot == Trace {
		parts = append(parts, f.traceCaption())
	}
	failed, missing := f.failedFits, 0
	for _, p := range f.points {
		failed += p.Failed
		missing += p.Missing
	}
	if failed > 0 {
		parts = append(parts, doc.Count(failed, "fit")+" failed")
	}
	if missing > 0 {
		parts = append(parts, doc.Count(missing, "record")+" missing")
	}
	if unscored := f.unscored(); unscored > 0 {
		parts = append(parts, doc.Count(unscored, "answer")+" without a value")
	}
	if f.unfound > 0 {
		parts = append(parts, "no threshold at "+doc.Count(f.unfound, "point"))
	}
	if f.searched() {
		parts = append(parts, "biased: from a threshold search")
	}
	return strings.Join(parts, "; ")
}

func (f *Figure) trialsCaption() string {
	byTrials := func(a, b point) int { return a.Trials - b.Trials }
	fewest := slices.MinFunc(f.points, byTrials).Trials
	most := slices.MaxFunc(f.points, byTrials).Trials
	text := doc.Count(most, "trial") + " a point"
	if fewest < most {
		text = fmt.Sprint(fewest, " to ", text)
	}
	if f.Plot != Phase && f.Intervals != noIntervals {
		text += ", with 95% intervals"
	}
	return text
}

// unscored counts the answers that the points leave out, since the metric has no value for them.
func (f *Figure) unscored() (count int) {
	if f.metric.Core() || f.Metric == metric.TimeRatio {
		return 0
	}
	for _, p := range f.points {
		if !f.measured(p) {
			continue
		}
		expected := p.Trials
		if f.metric.Summary != metric.Share {
			expected -= p.Failed + p.Declined
		}
		count += expected - p.value.Covered
	}
	return count
}

func (f *Figure) searched() bool {
	return slices.ContainsFunc(f.points, func(p point) bool { return p.Searched })
}

// Remarks says what the picture leaves out, and where it may mislead.
func (f *Figure) Remarks() (remarks []string) {
	if hidden := slices.DeleteFunc(slices.Clone(f.points), f.drawable); len(hidden) > 0 {
		remarks = append(remarks, "a log axis leaves out "+doc.Count(len(hidden), "point")+" at 0")
	}
	if f.unfound > 0 {
		remarks = append(remarks, "there is no threshold to draw at "+doc.Count(f.unfound, "point"))
	}
	if f.NoCaption {
		remarks = append(remarks, "its caption would be: "+f.Caption)
	}
	if len(f.unmeasured) > 0 {
		remarks = append(remarks, "there is no "+f.Metric+" to draw for "+strings.Join(f.unmeasured, ", "))
	}
	if unscored := f.unscored(); unscored > 0 {
		const warning = "warning: the points leave out %s without a value of %s; the table says more"
		remarks = append(remarks, fmt.Sprintf(warning, doc.Count(unscored, "answer"), f.Metric))
	}
	if f.searched() {
		warning := "warning: some points are from a threshold search, " + summary.SearchWarning +
			"; draw from compare run instead"
		remarks = append(remarks, warning)
	}
	return append(remarks, f.traceRemarks()...)
}
