package report

import (
	"maps"

	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

type thresholdsJSON struct {
	Target     float64  `json:"target"`
	Trials     int      `json:"trials"`
	Seed       uint64   `json:"seed"`
	Thresholds []object `json:"thresholds"`
	Cells      []object `json:"cells,omitempty"`
}

func jsonThresholds(t threshold.Table1) thresholdsJSON {
	out := thresholdsJSON{Target: t.Target, Trials: t.Trials, Seed: t.Seed, Cells: jsonReport(t.Times).Cells}
	for _, s := range t.Searches {
		out.Thresholds = append(out.Thresholds, jsonThreshold(s))
	}
	return out
}

// jsonThreshold leaves out the values that change along the search.
func jsonThreshold(s *threshold.Search) object {
	row := s.Cell.JSON()
	for name := range SearchedSettings(s) {
		delete(row, name)
	}
	maps.Copy(row, object{
		"estimator": s.Label, "metric": s.Axis + "_threshold", "share": s.Metric.Name, "status": s.Status,
		"estimate": doc.Float(s.Estimate), "low": doc.Float(s.Low), "high": doc.Float(s.High),
		"told": s.Told.Names(), "failed": s.Failed, "not_applicable": s.Declined,
		"notes": append([]string{}, s.Notes...), "sizes": s.Shares,
	})
	return row
}
