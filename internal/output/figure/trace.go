package figure

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Trace is the plot of the estimators' own values against the iteration.
const Trace = "trace"

// traceParameter asks a built-in estimator for its trace. It changes no answer, so a legend leaves it out.
const traceParameter = "trace"

// traceName takes the name on trust, since only the fits show which traces there are.
func traceName(r study.Figure) (string, error) {
	switch {
	case !r.Metric.IsSet():
		return "", r.Plot.Errorf("give the trace's name as the metric, such as residual")
	case r.Against.IsSet():
		return "", r.Against.Errorf("this plot is against the iteration")
	}
	return r.Metric.Text, nil
}

// collectTraces gives each point its steps. The highest of them stands for the point, so that a log axis leaves out
// only a line of which it can draw nothing.
func (f *Figure) collectTraces(r summary.Report) error {
	switch names := r.TraceNames(); {
	case names == nil:
		return errors.New("no estimator here gave a trace; ask a built-in for its own, as in altmin:trace=true, " +
			"or return trace from your fit")
	case !slices.Contains(names, f.Metric):
		return suggest.Unknown("trace", f.Metric, names)
	}
	f.metric = metric.Unknown(f.Metric)
	for i := range f.points {
		p := &f.points[i]
		p.steps = p.Steps(f.Metric)
		p.value = summary.Value{Kind: summary.Absent}
		for _, step := range p.steps {
			if step.Kind == summary.Measured && (p.value.Kind == summary.Absent || step.Estimate > p.value.Estimate) {
				p.value = step.Value
			}
		}
		if len(p.steps) > 0 {
			p.value.Covered = p.steps[0].Running
		}
		if p.Builtin() {
			p.estimator = withoutParameter(p.estimator, traceParameter)
		}
	}
	return nil
}

func (f *Figure) traces() (x, y axis, paint panelPainter) {
	longest := 1
	values := []float64{0}
	for _, p := range f.points {
		longest = max(longest, len(p.steps))
		for _, s := range slices.Concat(f.stretches(p)...) {
			values = append(values, s.Estimate)
			if f.Intervals != noIntervals {
				values = append(values, s.Low, s.High)
			}
		}
	}
	if f.LogY {
		values = slices.DeleteFunc(values, func(v float64) bool { return v < rounding })
	}
	x = newAxis("iteration", f.LogX, []float64{1, float64(longest)})
	x.whole = true
	y = newAxis(f.metric.Title, f.LogY, values)
	return x, y, func(p pen, panel []point) {
		for _, own := range panel { // The intervals lie behind every line.
			for _, spots := range f.stretches(own) {
				if f.Intervals != noIntervals {
					f.drawIntervals(p, f.looks[own.line], spots, y, f.Intervals != bars)
				}
			}
		}
		for _, own := range panel {
			for _, spots := range f.stretches(own) {
				drawCurve(p, f.looks[own.line], spots)
			}
		}
	}
}

// hasPlace is false for a median that the axis cannot show.
func (f *Figure) hasPlace(s summary.Step) bool {
	finite := !math.IsNaN(s.Estimate) && !math.IsInf(s.Estimate, 0)
	return finite && (!f.LogY || s.Estimate >= rounding)
}

// stretches breaks a point's line wherever a median has no place.
func (f *Figure) stretches(p point) (all [][]spot) {
	for i, step := range p.steps {
		if !f.hasPlace(step) {
			continue
		}
		if i == 0 || !f.hasPlace(p.steps[i-1]) {
			all = append(all, nil)
		}
		last := &all[len(all)-1]
		*last = append(*last, spot{x: float64(i + 1), Value: step.Value})
	}
	for _, spots := range all {
		spots[0].alone = len(spots) == 1
	}
	return all
}

// traceCaption says what the lines are.
func (f *Figure) traceCaption() string {
	stoppedEarly := func(p point) bool { return p.steps[len(p.steps)-1].Running < p.steps[0].Running }
	if slices.ContainsFunc(f.points, stoppedEarly) {
		return "medians, in which a fit that has stopped keeps its last value"
	}
	return "medians"
}

// traceRemarks says which iterations the lines leave out, wholly or in part. Other plots have none.
func (f *Figure) traceRemarks() (remarks []string) {
	hidden, partial := 0, 0
	for _, p := range f.points {
		for _, step := range p.steps {
			if !f.hasPlace(step) {
				hidden++
			} else if step.Covered < p.steps[0].Running {
				partial++
			}
		}
	}
	if hidden > 0 {
		const remark = "the lines leave out %s where the median is missing, infinite, or too low for a log axis"
		remarks = append(remarks, fmt.Sprintf(remark, doc.Count(hidden, "iteration")))
	}
	if partial > 0 {
		const warning = "warning: at %s some fits have NaN, and the median is of the others; the data file counts them"
		remarks = append(remarks, fmt.Sprintf(warning, doc.Count(partial, "iteration")))
	}
	return remarks
}

// writeTraceData writes a row for each iteration of each line.
func (f *Figure) writeTraceData(out io.Writer) error {
	axes := data.Columns(cellsOf(f.points))
	measures := []string{"metric", "estimate", "low", "high", "q1", "q3", "trials", "failed", "covered", "running"}
	names := slices.Concat([]string{"panel", "line", "estimator"}, axes, []string{seedAxis, "iteration"}, measures)
	frame := doc.NewFrame(names...)
	for _, p := range slices.Concat(f.panels...) {
		head := append([]any{p.panel, p.line, p.Label}, report.CellValues(p.Cell, axes, nil)...)
		for i, s := range p.steps {
			frame.Add(slices.Concat(head,
				[]any{p.Seed, i + 1, f.Metric, s.Estimate, s.Low, s.High, s.Q1, s.Q3},
				[]any{p.Trials, p.Failed, s.Covered, s.Running},
			)...)
		}
	}
	return frame.WriteCSV(out)
}
