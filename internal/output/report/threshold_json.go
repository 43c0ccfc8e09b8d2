package report

import (
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

type thresholdsJSON struct {
	Target     float64         `json:"target"`
	Trials     int             `json:"trials"`
	Seed       uint64          `json:"seed"`
	Thresholds []thresholdJSON `json:"thresholds"`
	Cells      []cellJSON      `json:"cells,omitempty"`
}

type thresholdJSON struct {
	Label string `json:"estimator"`
	cell  data.Cell
	data.Fields
	H        *int        `json:"h,omitempty"`
	SNR      *data.Ratio `json:"snr,omitempty"`
	Metric   string      `json:"metric"`
	Status   string      `json:"status"`
	Estimate doc.Float   `json:"estimate"`
	Low      doc.Float   `json:"low"`
	High     doc.Float   `json:"high"`
	Told     []string    `json:"told"`
	Failed   int         `json:"failed"`
	Declined int         `json:"not_applicable"`
	Notes    []string    `json:"notes,omitempty"`
}

func (t thresholdJSON) MarshalJSON() ([]byte, error) {
	type plain thresholdJSON
	return t.cell.WithLater(plain(t))
}

func jsonThresholds(t threshold.Table1) thresholdsJSON {
	out := thresholdsJSON{Target: t.Target, Trials: t.Trials, Seed: t.Seed, Cells: jsonReport(t.Times).Cells}
	for _, s := range t.Searches {
		row := thresholdJSON{
			Label: s.Label, cell: s.Cell, Fields: s.Cell.Fields(), H: &s.Cell.H,
			Metric: s.Axis + "_threshold", Status: s.Status,
			Estimate: doc.Float(s.Estimate), Low: doc.Float(s.Low), High: doc.Float(s.High),
			Told: s.Told.Names(), Failed: s.Failed, Declined: s.Declined, Notes: s.Notes,
		}
		if s.Axis == data.H {
			row.H, row.SNR = nil, &s.Cell.SNR
		}
		out.Thresholds = append(out.Thresholds, row)
	}
	return out
}
