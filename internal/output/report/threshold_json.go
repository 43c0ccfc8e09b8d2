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
	// The sizes and SNR hide those of Fields, so that they can be left out.
	N *int `json:"n,omitempty"`
	P *int `json:"p,omitempty"`
	M *int `json:"m,omitempty"`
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
	Share    string      `json:"share,omitempty"`
	// Sizes has those that follow n, as they were written.
	Sizes map[string]string `json:"sizes,omitempty"`
}

func (t thresholdJSON) MarshalJSON() ([]byte, error) {
	type plain thresholdJSON
	return t.cell.WithLater(plain(t))
}

func jsonThresholds(t threshold.Table1) thresholdsJSON {
	out := thresholdsJSON{Target: t.Target, Trials: t.Trials, Seed: t.Seed, Cells: jsonReport(t.Times).Cells}
	for _, s := range t.Searches {
		out.Thresholds = append(out.Thresholds, jsonThreshold(s))
	}
	return out
}

// jsonThreshold leaves out the values that change along the search.
func jsonThreshold(s *threshold.Search) thresholdJSON {
	cell := s.Cell.With(s.Axis, "")
	for name := range s.Shares {
		cell = cell.With(name, "")
	}
	size := func(name string) *int {
		if name == s.Axis || s.Shares[name] != "" {
			return nil
		}
		return new(cell.Count(name))
	}
	row := thresholdJSON{
		Label: s.Label, cell: cell, Fields: cell.Fields(),
		N: size(data.N), P: size(data.P), M: size(data.M), H: size(data.H),
		Metric: s.Axis + "_threshold", Status: s.Status,
		Estimate: doc.Float(s.Estimate), Low: doc.Float(s.Low), High: doc.Float(s.High),
		Told: s.Told.Names(), Failed: s.Failed, Declined: s.Declined, Notes: s.Notes,
		Share: otherShare(s), Sizes: s.Shares,
	}
	if s.Axis != data.SNR {
		row.SNR = &cell.SNR
	}
	return row
}
