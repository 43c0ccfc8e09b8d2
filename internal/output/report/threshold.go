package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// Thresholds is some finished searches, with their settings.
type Thresholds struct {
	Searches []*threshold.Search
	Target   float64
	Trials   int
	Seed     uint64
	// Times, if it has blocks, makes this the paper's Table 1.
	Times summary.Report
}

// Write writes the thresholds to out. CSV has no room for notes, so they go to remarks.
func (t Thresholds) Write(out, remarks io.Writer, format string) error {
	layout := t.layout
	if t.Times.Blocks != nil {
		layout = t.table1
	}
	switch format {
	case JSON:
		return WriteJSON(out, t.json())
	case CSV:
		w := newTidyWriter(out)
		for _, s := range t.Searches {
			cell := CellFields(s.Cell)
			cell[slices.Index(synth.Axes, s.Axis)] = ""
			value := summary.Value{Kind: s.Status, Interval: s.Interval, Q1: math.NaN(), Median: math.NaN(), Q3: math.NaN(), Covered: s.Fits}
			w.line(summary.Row{Estimator: s.Estimator, Trials: t.Trials, Failed: s.Failed}, cell, t.Seed, s.Axis+"_threshold", value, "", "", "")
		}
		if err := w.finish(t.Times); err != nil {
			return err
		}
		return Document{{Notes: t.notes()}}.notesOnly().Write(remarks, Table)
	default:
		return layout().Write(out, format)
	}
}

func fixedSettings(s *threshold.Search) []synth.Setting {
	return slices.DeleteFunc(s.Cell.Settings(), func(setting synth.Setting) bool { return setting.Axis == s.Axis })
}

func (t Thresholds) layout() (d Document) {
	for i, s := range t.Searches {
		if i == 0 || s.Cell != t.Searches[i-1].Cell {
			heading := map[string]string{threshold.SNR: "least SNR", threshold.H: "largest h"}[s.Axis]
			d = append(d, Section{
				Title:  fmt.Sprintf("%s (%s a point, seed %d)", synth.Describe(fixedSettings(s)), Count(t.Trials, "trial"), t.Seed),
				Header: []string{"estimator", "told", heading + " for " + t.target(), "95% interval"}, TextColumns: 2,
			})
		}
		section := &d[len(d)-1]
		section.Rows = append(section.Rows, []string{s.Label, Told(s.Estimator), thresholdValue(s, synth.FormatNumber), thresholdSpan(s, synth.FormatNumber)})
		for _, text := range s.Notes {
			section.Notes = append(section.Notes, Note{Text: s.Label + ": " + text})
		}
	}
	return d
}

func (t Thresholds) target() string {
	return strconv.FormatFloat(100*t.Target, 'g', 10, 64) + "% recovery"
}

func (t Thresholds) notes() (notes []Note) {
	for _, s := range t.Searches {
		for _, text := range s.Notes {
			note := Note{Text: s.Label + ": " + text}
			if !slices.ContainsFunc(notes, func(other Note) bool { return other.Text == note.Text }) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

func thresholdValue(s *threshold.Search, number func(float64) string) string {
	switch {
	case s.Status == summary.Absent:
		return "n/a"
	case s.Status == threshold.Never, s.Status == summary.Given:
		return s.Status
	case !math.IsNaN(s.Estimate):
		return number(s.Estimate)
	case s.Status == threshold.Always:
		return s.Status
	default:
		return "unclear"
	}
}

func thresholdSpan(s *threshold.Search, number func(float64) string) string {
	switch openBelow, openAbove := math.IsNaN(s.Low), math.IsNaN(s.High); {
	case s.Status == threshold.Always && s.Axis == threshold.H:
		return threshold.Always
	case s.Status != summary.Measured && openBelow && openAbove:
		return absent
	case openBelow && openAbove:
		return "the whole range"
	case openBelow:
		return "below " + number(s.High)
	case openAbove:
		return "above " + number(s.Low)
	default:
		return number(s.Low) + "–" + number(s.High)
	}
}

type thresholdsJSON struct {
	Target     float64         `json:"target"`
	Trials     int             `json:"trials"`
	Seed       uint64          `json:"seed"`
	Thresholds []thresholdJSON `json:"thresholds"`
	Cells      []cellJSON      `json:"cells,omitempty"`
}

type thresholdJSON struct {
	Label string `json:"estimator"`
	synth.Cell
	H        *int         `json:"h,omitempty"`
	SNR      *synth.Ratio `json:"snr,omitempty"`
	Metric   string       `json:"metric"`
	Status   string       `json:"status"`
	Estimate Float        `json:"estimate"`
	Low      Float        `json:"low"`
	High     Float        `json:"high"`
	Told     []string     `json:"told"`
	Failed   int          `json:"failed"`
	Declined int          `json:"not_applicable"`
	Notes    []string     `json:"notes,omitempty"`
}

func (t Thresholds) json() thresholdsJSON {
	out := thresholdsJSON{Target: t.Target, Trials: t.Trials, Seed: t.Seed, Cells: jsonReport(t.Times).Cells}
	for _, s := range t.Searches {
		row := thresholdJSON{
			Label: s.Label, Cell: s.Cell, H: &s.Cell.H, Metric: s.Axis + "_threshold", Status: s.Status,
			Estimate: Float(s.Estimate), Low: Float(s.Low), High: Float(s.High), Told: s.ToldNames(), Failed: s.Failed, Declined: s.Declined, Notes: s.Notes,
		}
		if s.Axis == threshold.H {
			row.H, row.SNR = nil, &s.Cell.SNR
		}
		out.Thresholds = append(out.Thresholds, row)
	}
	return out
}

// AlwaysFailed lists the estimators all of whose fits failed.
func (t Thresholds) AlwaysFailed() (labels []string) {
	for _, s := range t.Searches {
		worked := func(other *threshold.Search) bool { return other.Label == s.Label && other.Failed < other.Fits }
		if s.Failed > 0 && !slices.Contains(labels, s.Label) && !slices.ContainsFunc(t.Searches, worked) {
			labels = append(labels, s.Label)
		}
	}
	return labels
}
