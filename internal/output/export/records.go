package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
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
// report gives. Axes and metrics that the first release did not have come last.
func RecordsCSV(out io.Writer, series []record.Series) error {
	var cells []data.Cell
	for _, s := range series {
		cells = append(cells, s.Cell)
	}
	laterAxes := data.LaterColumns(cells)
	metrics := record.Metrics(series)
	released := slices.DeleteFunc(slices.Clone(metrics), func(m *metric.Metric) bool { return !m.Released() })
	later := slices.DeleteFunc(metrics, (*metric.Metric).Released)

	methodField := methodFields(series)

	w := csv.NewWriter(out) // It keeps its first error for the end.
	_ = w.Write(slices.Concat(
		[]string{"estimator"}, data.Released(), []string{"seed", "trial", "status"}, metric.Names(released),
		[]string{"iterations", "capped", "cause", "message", "warnings"},
		[]string{"told", "name", "params", "fingerprint", "cpu", "threads", "workers"},
		report.Headings(laterAxes), report.Headings(metric.Names(later)), methodField("method"),
	))
	for _, s := range series {
		head := append([]string{doc.TextField(s.Label)}, report.CellFields(s.Cell, data.Released())...)
		estimator := []string{
			doc.TextField(string(s.Told)), doc.TextField(s.Name), s.Params, doc.TextField(s.Fingerprint),
		}
		axes := report.CellFields(s.Cell, laterAxes)
		releasedFields := metricFields(s, released)
		laterFields := metricFields(s, later)
		for _, o := range s.Outcomes {
			trial := []string{strconv.FormatUint(s.Seed, 10), strconv.Itoa(o.Trial), record.StatusNames[o.Status]}
			machine := machineFields(o.Machine.Value())
			results := slices.Concat(releasedFields(o), detailFields(o))
			method := methodField(cmp.Or(o.Detail, &plugin.Detail{}).Method)
			_ = w.Write(slices.Concat(head, trial, results, estimator, machine, axes, laterFields(o), method))
		}
	}
	w.Flush()
	return w.Error()
}

// methodFields gives no field unless some record has a method.
func methodFields(series []record.Series) func(text string) []string {
	hasMethod := func(o record.Outcome) bool { return o.Detail != nil && o.Detail.Method != "" }
	hasAny := func(s record.Series) bool { return slices.ContainsFunc(s.Outcomes, hasMethod) }
	used := slices.ContainsFunc(series, hasAny)
	return func(text string) []string {
		if !used {
			return nil
		}
		return []string{doc.TextField(text)}
	}
}

// metricFields leaves empty the metrics that mean nothing for the series.
func metricFields(s record.Series, metrics []*metric.Metric) func(record.Outcome) []string {
	trials := make([]int, len(metrics)) // The metric counts in those below this.
	for i, m := range metrics {
		if outcomes := s.For(m); len(outcomes) > 0 && s.Measures(m) {
			trials[i] = outcomes[len(outcomes)-1].Trial + 1
		}
	}
	return func(o record.Outcome) []string {
		fields := make([]string, len(metrics))
		for i, m := range metrics {
			if o.Trial < trials[i] {
				fields[i] = doc.Exact(o.Value(m))
			}
		}
		return fields
	}
}

func detailFields(o record.Outcome) []string {
	detail := cmp.Or(o.Detail, &plugin.Detail{})
	return []string{
		strconv.Itoa(int(o.Iterations)), strconv.FormatBool(o.Capped),
		doc.TextField(detail.Cause), doc.TextField(detail.Message), doc.TextField(strings.Join(detail.Warnings, "; ")),
	}
}

func machineFields(m record.Machine) []string {
	return []string{doc.TextField(m.CPU), strconv.Itoa(m.Threads), strconv.Itoa(m.Workers)}
}
