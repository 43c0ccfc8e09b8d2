package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Thresholds is what some searches found.
func Thresholds(r threshold.Result) doc.Output {
	return thresholdOutput(threshold.Table1{Result: r}, func() doc.Document { return thresholdLayout(r) })
}

// thresholdOutput adds any times to the thresholds.
func thresholdOutput(t threshold.Table1, layout func() doc.Document) doc.Output {
	return doc.Output{
		Document: layout,
		JSON:     func() any { return jsonThresholds(t) },
		Frame:    func() *doc.Frame { return thresholdFrame(t) },
		Notes:    doc.Document{doc.Remarks(thresholdNotes(t.Result)...)}.NotesOnly,
	}
}

// thresholdFrame also has a column for the share that was searched for.
func thresholdFrame(t threshold.Table1) *doc.Frame {
	table := newTidy(group.Keys(t.Searches, func(s *threshold.Search) data.Cell { return s.Cell }), false)
	for _, s := range t.Searches {
		none := math.NaN()
		source := record.Source{Seed: t.Seed, Cell: s.Cell}
		table.add(tidyRow{
			Row:    summary.Row{Estimator: s.Estimator, Source: source, Trials: t.Trials, Failed: s.Failed},
			metric: s.Axis + "_threshold", written: SearchedSettings(s),
			value: summary.Value{
				Kind: s.Status, Interval: s.Interval, Covered: s.Fits, Q1: none, Median: none, Q3: none,
			},
		})
	}
	table.addReport(t.Times)
	table.Names = append(table.Names, "share")
	for i, row := range table.Rows {
		table.Rows[i] = append(row, t.Searches[0].Metric.Name)
	}
	return table.Frame
}

func thresholdLayout(r threshold.Result) (d doc.Document) {
	for i, s := range r.Searches {
		if i == 0 || s.Cell != r.Searches[i-1].Cell || !maps.Equal(s.Shares, r.Searches[i-1].Shares) {
			d = append(d, thresholdSection(r, s))
		}
		section := &d[len(d)-1]
		value := thresholdValue(s, setting.FormatNumber)
		interval := thresholdSpan(s, setting.FormatNumber)
		section.Rows = append(section.Rows, []string{s.Label, s.Told.Symbols(), value, interval})
		for _, text := range s.Notes {
			section.Note(s.Label + ": " + text)
		}
	}
	return d
}

func thresholdSection(r threshold.Result, s *threshold.Search) doc.Section {
	fixed := slices.DeleteFunc(s.Cell.Settings(), func(own data.Setting) bool { return own.Axis == s.Axis })
	for i, own := range fixed {
		fixed[i].Value = cmp.Or(s.Shares[own.Axis], own.Value)
	}
	trials := doc.Count(r.Trials, "trial")
	return doc.Section{
		Title:       fmt.Sprintf("%s (%s a point, seed %d)", r.GridNames[s.Cell].Describe(fixed), trials, r.Seed),
		Header:      []string{"estimator", "told", ThresholdHeading(r, s), "95% interval"},
		TextColumns: 2,
	}
}

// ThresholdHeading says what a search finds.
func ThresholdHeading(r threshold.Result, s *threshold.Search) string {
	end := "largest "
	if s.Rising() {
		end = "least "
	}
	return end + data.Title(s.Axis) + " for " + target(r)
}

// SearchedSettings has the axes on which a search's cell has no one value: its own, and sizes that follow n.
func SearchedSettings(s *threshold.Search) map[string]string {
	written := map[string]string{s.Axis: ""}
	maps.Copy(written, s.Shares)
	return written
}

func target(r threshold.Result) string {
	return strconv.FormatFloat(100*r.Target, 'g', 10, 64) + "% " + r.Searches[0].Metric.Name
}

func thresholdNotes(r threshold.Result) (notes []string) {
	for _, s := range r.Searches {
		for _, text := range s.Notes {
			notes = append(notes, s.Label+": "+text)
		}
	}
	return group.Distinct(notes)
}

type numberFormat func(float64) string

func thresholdValue(s *threshold.Search, number numberFormat) string {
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

func thresholdSpan(s *threshold.Search, number numberFormat) string {
	openBelow := math.IsNaN(s.Low)
	openAbove := math.IsNaN(s.High)
	switch {
	case s.Status == threshold.Always && s.Closed:
		return threshold.Always
	case s.Status != summary.Measured && openBelow && openAbove:
		return doc.Absent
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

// jsonThresholds leaves out of each cell the values that change along the search.
func jsonThresholds(t threshold.Table1) object {
	var rows []object
	for _, s := range t.Searches {
		row := object(s.Cell.JSON())
		for name := range SearchedSettings(s) {
			delete(row, name)
		}
		rows = append(rows, row.with(jsonInterval(s.Interval)).with(object{
			"estimator": s.Label, "metric": s.Axis + "_threshold", "share": s.Metric.Name, "status": s.Status,
			"told": s.Told.Names(), "failed": s.Failed, "not_applicable": s.Declined,
			"notes": append([]string{}, s.Notes...), "sizes": s.Shares,
		}))
	}
	o := object{"target": t.Target, "trials": t.Trials, "seed": t.Seed, "thresholds": rows}
	return o.withOptional(object{"cells": jsonCells(t.Times)})
}
