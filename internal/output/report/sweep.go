package report

import (
	"cmp"
	"slices"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
)

// Sweep is one table of a metric, with a column for each of a parameter's Values.
type Sweep struct {
	Metric          *metric.Metric
	Axis, AxisTitle string
	Values          []string
	// Others lists the further parameters that vary, and Caption has those that do not.
	Others  []string
	Caption string
	Rows    []SweepRow
	Notes   []string
}

// SweepRow is an estimator under one setting of the other parameters.
type SweepRow struct {
	Label    string
	Told     plugin.Told
	Settings []string
	// An entry is nil where there is no such cell.
	Entries []*summary.Row
}

// incompleteMark follows a value that does not rest on an answer in every trial.
const incompleteMark = "†"

// Output is the table in each form.
func (s Sweep) Output() doc.Output {
	return doc.Output{Document: s.layout, JSON: s.json, Frame: s.frame}
}

func (s Sweep) layout() doc.Document {
	t := doc.Section{Title: s.Metric.Title + ": " + s.Caption, Best: map[doc.Entry]bool{}}
	t.Header = []string{"estimator"}
	told := slices.ContainsFunc(s.Rows, func(row SweepRow) bool { return row.Told != "" })
	if told {
		t.Header = append(t.Header, "told")
	}
	for _, name := range s.Others {
		t.Header = append(t.Header, data.Title(name))
	}
	t.TextColumns = len(t.Header)
	t.Groups = append(make([]string, t.TextColumns), slices.Repeat([]string{s.AxisTitle}, len(s.Values))...)
	for _, value := range s.Values {
		t.Header = append(t.Header, cmp.Or(value, doc.Absent))
	}
	for i, row := range s.Rows {
		texts := []string{row.Label}
		if told {
			texts = append(texts, row.Told.Symbols())
		}
		for _, value := range row.Settings {
			texts = append(texts, cmp.Or(value, doc.Absent))
		}
		for _, e := range row.Entries {
			t.Best[doc.Entry{Row: i, Column: len(texts)}] = e != nil && e.Best[s.Metric.Name]
			texts = append(texts, s.text(e))
		}
		t.Rows = append(t.Rows, texts)
	}
	s.addNotes(&t)
	return doc.Document{t}
}

func (s Sweep) text(e *summary.Row) string {
	switch {
	case e == nil:
		return doc.Absent
	case e.Value(s.Metric).Kind == summary.Given:
		return summary.Given
	case e.Declined > 0 && e.Declined == e.Trials:
		return "n/a"
	case s.incomplete(e):
		return MetricValue(s.Metric, e.Value(s.Metric).Estimate) + incompleteMark
	default:
		return MetricValue(s.Metric, e.Value(s.Metric).Estimate)
	}
}

func (s Sweep) incomplete(e *summary.Row) bool {
	partlyDeclined := e.Declined > 0 && e.Declined < e.Trials
	uncovered := e.Value(s.Metric).Kind == summary.Measured && e.Value(s.Metric).Covered < e.Trials
	return e.Failed > 0 || e.Missing > 0 || partlyDeclined || uncovered
}

func (s Sweep) json() any {
	var rows []object
	for _, row := range s.Rows {
		settings := object{}
		for k, name := range s.Others {
			settings[name] = row.Settings[k]
		}
		entries := make([]object, len(row.Entries))
		for k, e := range row.Entries {
			if e != nil {
				entries[k] = jsonValue(e.Value(s.Metric)).with(jsonCounts(*e))
				entries[k]["best"] = e.Best[s.Metric.Name]
				entries[k] = entries[k].withOptional(object{"notes": e.Notes})
			}
		}
		rows = append(rows, object{
			"estimator": row.Label, "told": row.Told.Names(), "settings": settings, "entries": entries,
		})
	}
	o := object{"by": s.Axis, "metric": s.Metric.Name, "caption": s.Caption, "values": s.Values, "rows": rows}
	return o.withOptional(object{"notes": s.Notes})
}

// frame has the estimates alone.
func (s Sweep) frame() *doc.Frame {
	f := doc.NewFrame(slices.Concat([]string{"estimator", "told"}, s.Others)...)
	for _, value := range s.Values {
		f.Names = append(f.Names, s.Axis+"="+value)
	}
	for _, row := range s.Rows {
		values := []any{row.Label, string(row.Told)}
		for _, value := range row.Settings {
			values = append(values, doc.Numeral(value))
		}
		for _, e := range row.Entries {
			if e == nil {
				values = append(values, nil)
			} else {
				values = append(values, e.Value(s.Metric).Estimate)
			}
		}
		f.Add(values...)
	}
	return f
}
