package report

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

func (s Sweep) addNotes(t *doc.Section) {
	t.Notes = []doc.Note{boldNote}
	entries := entriesOf(s.Rows)
	failed := map[string]bool{}
	for _, e := range entries {
		if e.Failures != nil && !failed[e.Label] {
			failed[e.Label] = true
			t.Note(fmt.Sprintf("%s first failed (%s): %s", e.Label, e.Failures[0].Cause, e.Failures[0].Message))
		}
	}
	for _, rows := range group.By(s.Rows, func(row SweepRow) string { return row.Label }) {
		t.Note(s.estimatorNotes(rows)...)
	}
	if slices.ContainsFunc(entries, s.incomplete) {
		t.Note(incompleteMark + " Some trials failed, are missing or have no value. " +
			"A failure counts against a share, and is left out of anything else.")
	}
	if margin := s.margin(entries); margin != "" {
		t.Note("The 95% intervals are within " + margin + " of the values.")
	}
	t.Note(s.Notes...)
}

func entriesOf(rows []SweepRow) (entries []*summary.Row) {
	for _, row := range rows {
		entries = append(entries, row.Entries...)
	}
	return slices.DeleteFunc(entries, func(e *summary.Row) bool { return e == nil })
}

// trialCount matches a note up to its first count of trials, as in "warned in 3 of 20".
var trialCount = regexp.MustCompile(`^(\D*)(\d+)( of \d+ .*)$`)

// gist is the same for notes that differ only in that count.
func gist(note string) string { return trialCount.ReplaceAllString(note, "${1}0$3") }

// merged gives notes with one gist as one, with the range of their counts.
func merged(notes []string) string {
	if len(notes) == 1 {
		return notes[0]
	}
	var counts []int
	for _, note := range notes {
		count, _ := strconv.Atoi(trialCount.FindStringSubmatch(note)[2])
		counts = append(counts, count)
	}
	return trialCount.ReplaceAllString(notes[0], fmt.Sprintf("${1}%d–%d$3", slices.Min(counts), slices.Max(counts)))
}

// estimatorNotes gives each note on one estimator's rows once, and says where it applies unless that is everywhere.
func (s Sweep) estimatorNotes(rows []SweepRow) (notes []string) {
	entries := entriesOf(rows)
	var texts []string
	for _, e := range entries {
		texts = append(texts, e.Notes...)
	}
	for _, alike := range group.By(group.Distinct(texts), gist) {
		lacks := func(e *summary.Row) bool {
			return !slices.ContainsFunc(e.Notes, func(note string) bool { return slices.Contains(alike, note) })
		}
		subject := rows[0].Label
		if slices.ContainsFunc(entries, lacks) {
			subject += " at " + s.places(rows, lacks)
		}
		notes = append(notes, subject+": "+merged(alike))
	}
	return notes
}

// places names the entries that have a note, as in "m 8, SNR 1, 2; m 16, SNR 1".
func (s Sweep) places(rows []SweepRow, lacks func(*summary.Row) bool) string {
	var places []string
	for _, row := range rows {
		var values []string
		for k, e := range row.Entries {
			if e != nil && !lacks(e) {
				values = append(values, cmp.Or(s.Values[k], doc.Absent))
			}
		}
		if values == nil {
			continue
		}
		var parts []string
		for k, name := range s.Others {
			parts = append(parts, data.Title(name)+" "+cmp.Or(row.Settings[k], doc.Absent))
		}
		parts = append(parts, s.AxisTitle+" "+strings.Join(values, ", "))
		places = append(places, strings.Join(parts, ", "))
	}
	return strings.Join(places, "; ")
}

// margin says how far the intervals go from the values, or is "" if there are none. A share of the value suits
// errors of many sizes, but says nothing once an interval is as long as its value.
func (s Sweep) margin(entries []*summary.Row) string {
	absolute, relative := math.Inf(-1), 0.0
	for _, e := range entries {
		v := e.Value(s.Metric)
		margin := max(v.High-v.Estimate, v.Estimate-v.Low)
		if margin > absolute {
			absolute = margin
		}
		if margin > 0 {
			relative = max(relative, margin/math.Abs(v.Estimate))
		}
	}
	switch {
	case absolute < 0:
		return ""
	case s.Metric.Percent > 0:
		return doc.Number(100*absolute) + " points"
	case relative < 1:
		return doc.Number(100*relative) + "%"
	default:
		return "±" + MetricValue(s.Metric, absolute)
	}
}
