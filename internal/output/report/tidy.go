package report

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// tidy has a row for each estimator, cell and metric.
type tidy struct {
	*doc.Frame
	// The main axes come before the measures, and the others after them.
	main, others []string
	// tuned adds a last column, with the parameters that each tuned row was given.
	tuned bool
}

// tidyRow is one line.
type tidyRow struct {
	summary.Row
	metric string
	value  summary.Value
	// written has texts that stand in place of the cell's values, by axis.
	written map[string]string
	// versus is the other estimator of a ratio or a difference, and p and holm test a difference.
	versus  string
	p, holm any
}

func newTidy(cells []data.Cell, tuned bool) tidy {
	t := tidy{main: data.Names(func(axis *data.Axis) bool { return axis.Main }), tuned: tuned}
	t.others = slices.DeleteFunc(data.Columns(cells), data.IsMain)
	names := slices.Concat(
		[]string{"estimator"}, t.main,
		[]string{"metric", "estimate", "low", "high", "trials", "failed", "covered"},
		[]string{"median", "q1", "q3", "status", "told", "seed"},
		t.others, []string{"versus", "p_value", "p_holm"},
	)
	if tuned {
		names = append(names, "tuned")
	}
	t.Frame = doc.NewFrame(names...)
	return t
}

func (t tidy) add(r tidyRow) {
	v := r.value
	values := slices.Concat(
		[]any{r.Label}, CellValues(r.Cell, t.main, r.written),
		[]any{r.metric, v.Estimate, v.Low, v.High, r.Trials, r.Failed, v.Covered},
		[]any{v.Median, v.Q1, v.Q3, v.Kind, string(r.Told), int(r.Seed)},
		CellValues(r.Cell, t.others, r.written), []any{r.versus, r.p, r.holm},
	)
	if t.tuned {
		values = append(values, r.Choice.Setting())
	}
	t.Add(values...)
}

func (t tidy) addReport(r summary.Report) {
	for _, row := range r.Rows() {
		for _, m := range r.Metrics {
			t.add(tidyRow{Row: row, metric: m.Name, value: row.Value(m)})
		}
		if ratio, ok := row.Values[metric.TimeRatio]; ok {
			t.add(tidyRow{Row: row, metric: metric.TimeRatio, value: ratio, versus: r.Yardstick})
		}
		for _, d := range row.Differences {
			name := d.Metric.Name + "_diff"
			t.add(tidyRow{Row: row, metric: name, value: d.Value, versus: r.Versus, p: d.P, holm: d.HolmP})
		}
	}
}

// CellValues are the cell's values on these axes, or what is written in their place.
func CellValues(cell data.Cell, axes []string, written map[string]string) (values []any) {
	for _, name := range axes {
		text, replaced := written[name]
		if !replaced {
			text = cell.Value(name)
		}
		if axis := data.Find(name); axis == nil || axis.Numeric() {
			values = append(values, doc.Numeral(text))
		} else {
			values = append(values, text)
		}
	}
	return values
}
