package report

import (
	"encoding/json"
	"io"
	"math"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
)

// WriteJSON writes value indented.
func WriteJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Float is a number that JSON gives as null when it is not finite.
type Float float64

// MarshalJSON implements json.Marshaler.
func (f Float) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

type reportJSON struct {
	Cells  []cellJSON `json:"cells"`
	Versus string     `json:"versus,omitempty"`
	Notes  []string   `json:"notes,omitempty"`
}

type cellJSON struct {
	synth.Cell
	Seed       uint64    `json:"seed"`
	Estimators []rowJSON `json:"estimators"`
}

type rowJSON struct {
	Label       string                    `json:"estimator"`
	Name        string                    `json:"name"`
	Params      json.RawMessage           `json:"params"`
	Fingerprint string                    `json:"fingerprint"`
	Told        []string                  `json:"told"`
	Trials      int                       `json:"trials"`
	Failed      int                       `json:"failed"`
	Declined    int                       `json:"not_applicable"`
	Missing     int                       `json:"missing"`
	Capped      int                       `json:"capped"`
	Metrics     map[string]valueJSON      `json:"metrics"`
	Machine     record.Machine            `json:"machine,omitzero"`
	Differences map[string]differenceJSON `json:"differences,omitempty"`
	Failures    []summary.Failure         `json:"failures,omitempty"`
	Notes       []string                  `json:"notes,omitempty"`
}

type valueJSON struct {
	Status   string `json:"status"`
	Estimate Float  `json:"estimate"`
	Low      Float  `json:"low"`
	High     Float  `json:"high"`
	Median   Float  `json:"median"`
	Q1       Float  `json:"q1"`
	Q3       Float  `json:"q3"`
	Covered  int    `json:"covered"`
}

type differenceJSON struct {
	valueJSON
	P     Float `json:"p_value"`
	HolmP Float `json:"p_holm"`
}

func jsonReport(r summary.Report) reportJSON {
	out := reportJSON{Cells: []cellJSON{}, Versus: r.Versus, Notes: r.Notes}
	for _, b := range r.Blocks {
		cell := cellJSON{Cell: b.Cell, Seed: b.Seed}
		for _, row := range b.Rows {
			cell.Estimators = append(cell.Estimators, jsonRow(row))
		}
		out.Cells = append(out.Cells, cell)
	}
	return out
}

func jsonRow(row summary.Row) rowJSON {
	out := rowJSON{
		Label: row.Label, Name: row.Name, Params: json.RawMessage(row.Params), Fingerprint: row.Fingerprint, Told: row.ToldNames(),
		Trials: row.Trials, Failed: row.Failed, Declined: row.Declined, Missing: row.Missing, Capped: row.Capped,
		Metrics: map[string]valueJSON{}, Differences: map[string]differenceJSON{},
		Machine: row.Machine, Failures: row.Failures, Notes: row.Notes,
	}
	for m, v := range row.Metrics {
		out.Metrics[record.MetricNames[m]] = jsonValue(v)
	}
	if row.TimeRatio != nil {
		out.Metrics["time_ratio"] = jsonValue(*row.TimeRatio)
	}
	for _, d := range row.Differences {
		out.Differences[d.Metric.String()] = differenceJSON{jsonValue(d.Value), Float(d.P), Float(d.HolmP)}
	}
	return out
}

func jsonValue(v summary.Value) valueJSON {
	return valueJSON{v.Kind, Float(v.Estimate), Float(v.Low), Float(v.High), Float(v.Median), Float(v.Q1), Float(v.Q3), v.Covered}
}
