package report

import (
	"cmp"
	"fmt"
	"math"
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
	Entries []*SweepEntry
}

// SweepEntry is a summary's row, with its value of the sweep's metric.
type SweepEntry struct {
	*summary.Row
	Value summary.Value
	Best  bool
}

// incompleteMark follows a value that does not rest on an answer in every trial.
const incompleteMark = "†"

// Output is the table in each form.
func (s Sweep) Output() doc.Output {
	document := func(format string) doc.Document { return s.Layout(format == doc.Latex) }
	return doc.Output{Document: document, JSON: s.json, Frame: s.frame}
}

// Layout explains bold type if the format has it.
func (s Sweep) Layout(bold bool) doc.Document {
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
			t.Best[doc.Entry{Row: i, Column: len(texts)}] = e != nil && e.Best
			texts = append(texts, s.text(e))
		}
		t.Rows = append(t.Rows, texts)
	}
	s.addNotes(&t)
	if bold {
		return explainBold(doc.Document{t})
	}
	return doc.Document{t}
}

func (s Sweep) text(e *SweepEntry) string {
	switch {
	case e == nil:
		return doc.Absent
	case e.Value.Kind == summary.Given:
		return summary.Given
	case e.Declined > 0 && e.Declined == e.Trials:
		return "n/a"
	case e.incomplete():
		return MetricValue(s.Metric, e.Value.Estimate) + incompleteMark
	default:
		return MetricValue(s.Metric, e.Value.Estimate)
	}
}

func (e *SweepEntry) incomplete() bool {
	partlyDeclined := e.Declined > 0 && e.Declined < e.Trials
	uncovered := e.Value.Kind == summary.Measured && e.Value.Covered < e.Trials
	return e.Failed > 0 || e.Missing > 0 || partlyDeclined || uncovered
}

func (s Sweep) addNotes(t *doc.Section) {
	widest, incomplete := math.Inf(-1), false
	var failures []string
	for _, row := range s.Rows {
		for _, e := range slices.DeleteFunc(slices.Clone(row.Entries), func(e *SweepEntry) bool { return e == nil }) {
			incomplete = incomplete || e.incomplete()
			if reach := s.reach(e.Value); reach > widest {
				widest = reach
			}
			if e.Failures != nil && !slices.Contains(failures, e.Label) {
				failures = append(failures, e.Label)
				t.Note(fmt.Sprintf("%s first failed (%s): %s", e.Label, e.Failures[0].Cause, e.Failures[0].Message))
			}
		}
	}
	if incomplete {
		t.Note(incompleteMark + " Some trials failed, are missing or have no value. " +
			"A failure counts against a share, and is left out of anything else.")
	}
	switch {
	case widest < 0:
	case s.Metric.Percent > 0:
		t.Note(fmt.Sprintf("The 95%% intervals are within %s points of the values.", doc.Number(100*widest)))
	default:
		t.Note(fmt.Sprintf("The 95%% intervals are within %s%% of the values.", doc.Number(100*widest)))
	}
	for _, note := range s.Notes {
		t.Note(note)
	}
}

// reach is how far the interval goes from the value: as a share of that, unless it is a percentage. It may be NaN.
func (s Sweep) reach(v summary.Value) float64 {
	reach := max(v.High-v.Estimate, v.Estimate-v.Low)
	if s.Metric.Percent > 0 {
		return reach
	}
	if v.Estimate == 0 {
		return math.NaN()
	}
	return reach / math.Abs(v.Estimate)
}
