package report

import (
	"encoding/json"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/record"
)

// object is for JSON that has a field for each axis of a cell.
type object = map[string]any

type reportJSON struct {
	Cells  []object `json:"cells"`
	Versus string   `json:"versus,omitempty"`
	Notes  []string `json:"notes,omitempty"`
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
	Methods     map[string]int            `json:"methods,omitempty"`
	Notes       []string                  `json:"notes,omitempty"`
}

type valueJSON struct {
	Status   string    `json:"status"`
	Estimate doc.Float `json:"estimate"`
	Low      doc.Float `json:"low"`
	High     doc.Float `json:"high"`
	Median   doc.Float `json:"median"`
	Q1       doc.Float `json:"q1"`
	Q3       doc.Float `json:"q3"`
	Covered  int       `json:"covered"`
}

type differenceJSON struct {
	valueJSON
	P     doc.Float `json:"p_value"`
	HolmP doc.Float `json:"p_holm"`
}

func jsonReport(r summary.Report) reportJSON {
	out := reportJSON{Cells: []object{}, Versus: r.Versus, Notes: r.Notes}
	for _, b := range r.Blocks {
		var rows []rowJSON
		for _, row := range b.Rows {
			rows = append(rows, jsonRow(row))
		}
		cell := b.Cell.JSON()
		cell["seed"], cell["estimators"] = b.Seed, rows
		out.Cells = append(out.Cells, cell)
	}
	return out
}

func jsonRow(row summary.Row) rowJSON {
	out := rowJSON{
		Label: row.Label, Name: row.Name, Params: json.RawMessage(row.Params),
		Fingerprint: row.Fingerprint, Told: row.Told.Names(),
		Trials: row.Trials, Failed: row.Failed, Declined: row.Declined, Missing: row.Missing, Capped: row.Capped,
		Metrics: map[string]valueJSON{}, Differences: map[string]differenceJSON{},
		Machine: row.Machine, Failures: row.Failures, Methods: row.Methods, Notes: row.Notes,
	}
	for name, v := range row.Values {
		out.Metrics[name] = jsonValue(v)
	}
	if row.TimeRatio != nil {
		out.Metrics[metric.TimeRatio] = jsonValue(*row.TimeRatio)
	}
	for _, d := range row.Differences {
		out.Differences[d.Metric.String()] = differenceJSON{jsonValue(d.Value), doc.Float(d.P), doc.Float(d.HolmP)}
	}
	return out
}

func jsonValue(v summary.Value) valueJSON {
	return valueJSON{
		Status: v.Kind, Estimate: doc.Float(v.Estimate), Low: doc.Float(v.Low), High: doc.Float(v.High),
		Median: doc.Float(v.Median), Q1: doc.Float(v.Q1), Q3: doc.Float(v.Q3), Covered: v.Covered,
	}
}
