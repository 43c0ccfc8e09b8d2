package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/store"
)

// RecordsJSON writes an array with an object for each record, as the store has it.
func RecordsJSON(out io.Writer, series []record.Series) error {
	w := bufio.NewWriter(out) // it keeps its first error for Flush
	_ = w.WriteByte('[')
	separator := "\n"
	for _, s := range series {
		for _, o := range s.Outcomes {
			text, err := json.Marshal(store.NewLine(s.Source, s.Estimator, o))
			if err != nil {
				return err
			}
			_, _ = w.WriteString(separator + string(text))
			separator = ",\n"
		}
	}
	_, _ = w.WriteString("\n]\n")
	return w.Flush()
}

// RecordsCSV writes a row for each record. The mean of a metric's column is the estimate that a
// report gives.
func RecordsCSV(out io.Writer, series []record.Series) error {
	var cells []data.Cell
	for _, s := range series {
		cells = append(cells, s.Cell)
	}
	metrics := record.Metrics(series)
	axes := data.Columns(cells, metric.Names(metrics)...)

	before := slices.Concat([]string{"estimator"}, axes, []string{"seed", "trial", "status"})
	after := []string{
		"iterations", "capped", "method", "cause", "message", "warnings",
		"told", "name", "params", "fingerprint", "cpu", "threads", "workers",
	}
	names := metric.Names(metrics)
	for i, name := range names {
		if slices.Contains(before, name) || slices.Contains(after, name) {
			names[i] += " (metric)" // Columns are read by name, so no two may share one.
		}
	}

	// There may be millions of rows, so they are never held in a frame.
	w := csv.NewWriter(out) // It keeps its first error for the end.
	_ = w.Write(doc.Fields(slices.Concat(before, names, after)))
	for _, s := range series {
		head := append([]any{s.Label}, report.CellValues(s.Cell, axes, nil)...)
		valuesOf := metricValues(s, metrics)
		for _, o := range s.Outcomes {
			detail, machine := cmp.Or(o.Detail, &plugin.Detail{}), o.Machine.Value()
			_ = w.Write(doc.Fields(slices.Concat(
				head, []any{s.Seed, o.Trial, record.StatusNames[o.Status]}, valuesOf(o),
				[]any{o.Iterations, o.Capped},
				[]any{detail.Method, detail.Cause, detail.Message, strings.Join(detail.Warnings, "; ")},
				[]any{string(s.Told), s.Name, s.Params, s.Fingerprint, machine.CPU, machine.Threads, machine.Workers},
			)))
		}
	}
	w.Flush()
	return w.Error()
}

// metricValues leaves empty the metrics that mean nothing for the series.
func metricValues(s record.Series, metrics []*metric.Metric) func(record.Outcome) []any {
	trials := make([]int, len(metrics)) // The metric counts in those below this.
	for i, m := range metrics {
		if outcomes := s.For(m); len(outcomes) > 0 && s.Measures(m) {
			trials[i] = outcomes[len(outcomes)-1].Trial + 1
		}
	}
	return func(o record.Outcome) []any {
		values := make([]any, len(metrics))
		for i, m := range metrics {
			if o.Trial < trials[i] {
				values[i] = o.Value(m)
			}
		}
		return values
	}
}
