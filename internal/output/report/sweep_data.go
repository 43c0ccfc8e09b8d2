package report

import (
	"slices"

	"github.com/unshuffle/unshuffle/internal/output/doc"
)

type sweepJSON struct {
	By      string         `json:"by"`
	Metric  string         `json:"metric"`
	Caption string         `json:"caption"`
	Values  []string       `json:"values"`
	Rows    []sweepRowJSON `json:"rows"`
	Notes   []string       `json:"notes,omitempty"`
}

type sweepRowJSON struct {
	Label    string            `json:"estimator"`
	Told     []string          `json:"told"`
	Settings map[string]string `json:"settings"`
	Entries  []*sweepEntryJSON `json:"entries"`
}

type sweepEntryJSON struct {
	valueJSON
	Best     bool `json:"best"`
	Trials   int  `json:"trials"`
	Failed   int  `json:"failed"`
	Declined int  `json:"not_applicable"`
	Missing  int  `json:"missing"`
}

func (s Sweep) json() any {
	out := sweepJSON{By: s.Axis, Metric: s.Metric.Name, Caption: s.Caption, Values: s.Values, Notes: s.Notes}
	for _, row := range s.Rows {
		own := sweepRowJSON{
			Label: row.Label, Told: row.Told.Names(), Settings: map[string]string{},
			Entries: make([]*sweepEntryJSON, len(row.Entries)),
		}
		for k, name := range s.Others {
			own.Settings[name] = row.Settings[k]
		}
		for k, e := range row.Entries {
			if e != nil {
				own.Entries[k] = &sweepEntryJSON{jsonValue(e.Value), e.Best, e.Trials, e.Failed, e.Declined, e.Missing}
			}
		}
		out.Rows = append(out.Rows, own)
	}
	return out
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
				values = append(values, e.Value.Estimate)
			}
		}
		f.Add(values...)
	}
	return f
}
