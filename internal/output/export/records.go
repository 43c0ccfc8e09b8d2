package export

import (
	"bufio"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/output/report"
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

// RecordsCSV writes a row for each record. The mean of a metric's column is the
// estimate that a report gives.
func RecordsCSV(out io.Writer, series []record.Series) error {
	w := csv.NewWriter(out)
	_ = w.Write(slices.Concat(
		[]string{"estimator"}, synth.Axes, []string{"seed", "trial", "status"}, record.MetricNames,
		[]string{"iterations", "capped", "cause", "message", "warnings", "told", "name", "params", "fingerprint", "cpu", "threads", "workers"},
	))
	text := report.TextField
	for _, s := range series {
		head := slices.Concat([]string{text(s.Label)}, report.CellFields(s.Cell), []string{strconv.FormatUint(s.Seed, 10)})
		measuresRecovery := s.Measures(record.Recovery)
		for _, o := range s.Outcomes {
			row := append(slices.Clone(head), strconv.Itoa(o.Trial), record.StatusNames[o.Status])
			for m := range record.NumMetrics {
				v := o.Value(m)
				if m == record.Recovery && !measuresRecovery {
					v = math.NaN()
				}
				row = append(row, report.Exact(v))
			}
			var detail record.Detail
			if o.Detail != nil {
				detail = *o.Detail
			}
			machine := o.Machine.Value()
			_ = w.Write(append(row,
				strconv.Itoa(int(o.Iterations)), strconv.FormatBool(o.Capped), text(detail.Cause), text(detail.Message), text(strings.Join(detail.Warnings, "; ")),
				strings.Join(s.ToldNames(), " "), text(s.Name), s.Params, text(s.Fingerprint), text(machine.CPU), strconv.Itoa(machine.Threads), strconv.Itoa(machine.Workers),
			))
		}
	}
	w.Flush()
	return w.Error()
}
