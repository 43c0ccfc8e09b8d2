package report

import (
	"fmt"
	"math"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/record"
)

// Replay sets a fit beside its stored record, if there is one.
func Replay(title string, e record.Estimator, stored *record.Outcome, now record.Outcome) Section {
	s := Section{Title: title, Header: append([]string{"fit", "status"}, record.MetricNames...), TextColumns: 2}
	add := func(name string, o record.Outcome) {
		row := []string{name, record.StatusNames[o.Status]}
		for m := range record.NumMetrics {
			if e.Given(m) {
				row = append(row, summary.Given)
			} else {
				row = append(row, MetricValue(m, o.Values[m]))
			}
		}
		s.Rows = append(s.Rows, row)
		if o.Detail == nil {
			return
		}
		for _, text := range append([]string{o.Detail.Message}, o.Detail.Warnings...) {
			if text != "" {
				s.Notes = append(s.Notes, Note{Text: fmt.Sprintf("%s: %s", name, text)})
			}
		}
	}
	if stored != nil {
		add("stored", *stored)
	}
	add("replay", now)
	if stored != nil {
		verdict := "the replay agrees with the stored record"
		for m := range record.Seconds {
			a, b := stored.Values[m], now.Values[m]
			if stored.Status != now.Status || math.IsNaN(a) != math.IsNaN(b) || math.Abs(a-b) > 1e-9*max(1, a) {
				verdict = "the replay differs from the stored record"
			}
		}
		s.Notes = append(s.Notes, Note{Text: verdict})
	}
	return s
}
