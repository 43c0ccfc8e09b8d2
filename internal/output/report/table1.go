package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/record"
)

// table1 has the paper's three groups of columns, with a column in each for each block
// of Times. The intervals follow in a table of their own.
func (t Thresholds) table1() Document {
	n := t.Times.Blocks[0].Cell.N
	blocks := t.Times.Blocks
	share := func(h float64) string { // rounded down, since it is a promise
		if 100*h < float64(n) {
			return "<0.01"
		}
		return strconv.FormatFloat(math.Floor(100*h/float64(n))/100, 'f', 2, 64)
	}
	exactShare := func(h float64) string { return strconv.FormatFloat(h/float64(n), 'f', 3, 64) }
	main := Section{Title: "Zhang and Li's Table 1, measured", Groups: []string{""}, Header: []string{"m, p:"}, TextColumns: 1}
	spans := Section{Title: "95% intervals of the thresholds", Groups: []string{""}, Header: []string{"m, p:"}, TextColumns: 1}
	for _, s := range t.Searches {
		if !slices.ContainsFunc(main.Rows, func(row []string) bool { return row[0] == s.Label }) {
			main.Rows = append(main.Rows, []string{s.Label})
			spans.Rows = append(spans.Rows, []string{s.Label})
		}
	}
	columns := func(s *Section, group string, entry func(b summary.Block, label string) string) {
		for _, b := range blocks {
			s.Groups = append(s.Groups, group)
			s.Header = append(s.Header, fmt.Sprintf("%d, %d", b.Cell.M, b.Cell.P))
			for i, row := range s.Rows {
				s.Rows[i] = append(row, entry(b, row[0]))
			}
		}
	}
	along := func(axis string, show func(*threshold.Search, func(float64) string) string, number func(float64) string) func(summary.Block, string) string {
		return func(b summary.Block, label string) string {
			return show(t.Searches[slices.IndexFunc(t.Searches, func(s *threshold.Search) bool { return s.Label == label && s.Axis == axis && s.Cell == b.Cell })], number)
		}
	}
	columns(&main, "SNR needed", along(threshold.SNR, thresholdValue, twoDigits))
	columns(&main, "time: ms (× "+summary.Yardstick+")", t.cost)
	columns(&main, "largest h/n", along(threshold.H, thresholdValue, share))
	columns(&spans, "SNR needed", along(threshold.SNR, thresholdSpan, synth.FormatNumber))
	columns(&spans, "largest h/n", along(threshold.H, thresholdSpan, exactShare))

	var noise []string
	for _, b := range blocks {
		if text := fmt.Sprintf("SNR %s for m = %d", synth.FormatNumber(float64(b.Cell.SNR)), b.Cell.M); !slices.Contains(noise, text) {
			noise = append(noise, text)
		}
	}
	main.Notes = append([]Note{{Text: fmt.Sprintf(
		"n %d, %s a point, seed %d. SNR needed: for %s at h %d, searched up to 1e15. Largest h/n: for the same, at %s. Time: the median at that noise and h %d, on %v. † marks an estimator that falls short of %[4]s there.",
		n, Count(t.Trials, "trial"), t.Seed, t.target(), blocks[0].Cell.H, strings.Join(noise, " and "), blocks[0].Cell.H, timedOn(blocks),
	)}}, t.notes()...)
	return Document{main, spans}
}

func timedOn(blocks []summary.Block) string {
	var machines []string
	for _, b := range blocks {
		for _, row := range b.Rows {
			if row.Machine.CPU != "" && !slices.Contains(machines, row.Machine.String()) {
				machines = append(machines, row.Machine.String())
			}
		}
	}
	return strings.Join(machines, " or on ")
}

func (t Thresholds) cost(b summary.Block, label string) string {
	row := b.Rows[slices.IndexFunc(b.Rows, func(row summary.Row) bool { return row.Label == label })]
	if row.Metrics[record.Seconds].Kind != summary.Measured {
		return "n/a"
	}
	mark := ""
	if row.Metrics[record.Recovery].Estimate < t.Target {
		mark = "†"
	}
	return fmt.Sprintf("%s%s (%s)", mark, twoDigits(1000*row.Metrics[record.Seconds].Estimate), twoDigits(row.TimeRatio.Estimate))
}

func twoDigits(v float64) string {
	if math.IsNaN(v) {
		return absent
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 1, 64), 64)
	switch {
	case rounded >= 1e5:
		return synth.FormatNumber(rounded)
	case rounded >= 10:
		return strconv.FormatFloat(rounded, 'f', 0, 64)
	case rounded >= 1:
		return strconv.FormatFloat(rounded, 'f', 1, 64)
	default:
		return strconv.FormatFloat(v, 'f', 2, 64)
	}
}
