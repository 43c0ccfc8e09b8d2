package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/record"
)

// outputLines is how much of a failed plugin's output a table shows.
const outputLines = 10

var toldSymbols = strings.NewReplacer("b", "B", "permutation", "Π", "sigma", "σ")

// Told abbreviates the truth that an estimator asked for.
func Told(e record.Estimator) string {
	return cmp.Or(toldSymbols.Replace(strings.Join(e.ToldNames(), ",")), absent)
}

// Count puts a number before a noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func layout(r summary.Report) (d Document) {
	shown := map[string]bool{}
	for _, b := range r.Blocks {
		section := blockSection(b)
		for _, row := range b.Rows {
			section.Notes = append(section.Notes, rowNotes(row, shown)...)
		}
		d = append(d, section)
		if paired := pairedSection(b, r.Versus); len(paired.Rows) > 0 {
			d = append(d, paired)
		}
	}
	if len(r.Notes) > 0 {
		var closing Section
		for _, note := range r.Notes {
			closing.Notes = append(closing.Notes, Note{Text: note})
		}
		d = append(d, closing)
	}
	return d
}

func explainBold(d Document) Document {
	for i := range d {
		if d[i].Best != nil {
			d[i].Notes = slices.Insert(d[i].Notes, 0, Note{Text: "Bold: the best, oracles aside, and those that a paired test at 5% cannot tell from it. A value that leaves out failed trials does not compete."})
			break
		}
	}
	return d
}

func blockSection(b summary.Block) Section {
	const ratioHeading = "× " + summary.Yardstick
	s := Section{
		Title:       fmt.Sprintf("%v (seed %d)", b.Cell, b.Seed),
		Header:      []string{"estimator", "told", "trials", "recovery", "95% interval", "wrong rows", "B error", "fit error", "time", ratioHeading, "failed"},
		TextColumns: 2,
		Best:        map[Entry]bool{},
	}
	for i, row := range b.Rows {
		for m, heading := range map[record.Metric]string{record.Recovery: "recovery", record.WrongRows: "wrong rows", record.BError: "B error", record.FitError: "fit error", record.Seconds: "time"} {
			s.Best[Entry{i, heading}] = row.Best[m]
		}
		show := func(m record.Metric) string {
			if row.Metrics[m].Kind == summary.Given {
				return summary.Given
			}
			return MetricValue(m, row.Metrics[m].Estimate)
		}
		time := show(record.Seconds)
		ratio := absent
		recovery := row.Metrics[record.Recovery]
		if row.OtherMachine {
			time += "*"
		}
		if row.TimeRatio != nil {
			ratio = Number(row.TimeRatio.Estimate)
		}
		s.Rows = append(s.Rows, []string{
			row.Label, Told(row.Estimator), strconv.Itoa(row.Trials),
			show(record.Recovery), Span(record.Recovery, recovery.Low, recovery.High),
			show(record.WrongRows), show(record.BError), show(record.FitError), time, ratio, strconv.Itoa(row.Failed),
		})
	}
	first := b.Rows[0]
	if !slices.ContainsFunc(b.Rows, func(row summary.Row) bool { return row.Trials != first.Trials }) {
		s.Title = fmt.Sprintf("%v (%s, seed %d)", b.Cell, Count(first.Trials, "trial"), b.Seed)
		s.dropColumn("trials")
	}
	if b.Cell.File == "" { // with our X it says the same as the error of B
		s.dropColumn("fit error")
	}
	if first.TimeRatio == nil {
		s.dropColumn(ratioHeading)
	}
	if !slices.ContainsFunc(b.Rows, func(row summary.Row) bool { return row.Failed > 0 }) {
		s.dropColumn("failed")
	}
	return s
}

// rowNotes shows a plugin's output once for each cause, not in every block.
func rowNotes(row summary.Row, shown map[string]bool) (notes []Note) {
	for _, f := range row.Failures {
		note := Note{Text: fmt.Sprintf("%s: %d failed (%s), first in trial %d: %s", row.Label, f.Count, f.Cause, f.Trial, f.Message)}
		if id := row.Label + "\x00" + f.Cause; !shown[id] {
			shown[id] = true
			note.Verbatim = Excerpt(f.Stderr)
		}
		if f.Replay != "" {
			note.Verbatim = append(note.Verbatim, f.Replay)
		}
		notes = append(notes, note)
	}
	for _, text := range row.Notes {
		notes = append(notes, Note{Text: row.Label + ": " + text})
	}
	return notes
}

// Excerpt is the start of a Go panic in a plugin's output, or else its end.
func Excerpt(output string) []string {
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic: ") })
	if start < 0 {
		start = max(0, len(lines)-outputLines)
	}
	return mapped(lines[start:min(len(lines), start+outputLines)], func(line string) string {
		// The end of a line of a trace has the file and the line number.
		runes := []rune(Printable(line))
		for twwidth.Width(string(runes)) > pageWidth-6 {
			runes = runes[max(1, len(runes)-pageWidth):]
			runes[0] = '…'
		}
		return string(runes)
	})
}

func pairedSection(b summary.Block, versus string) Section {
	s := Section{
		Title:       "Paired differences from " + versus,
		Header:      []string{"estimator", "metric", "difference", "95% interval", "Holm p", "trials"},
		TextColumns: 2,
	}
	metrics := []record.Metric{record.Recovery, record.WrongRows, record.BError}
	if b.Cell.File != "" {
		metrics = append(metrics, record.FitError)
	}
	for _, m := range metrics {
		for _, row := range b.Rows {
			for _, d := range row.Differences {
				if d.Metric != m {
					continue
				}
				estimate := MetricValue(m, d.Estimate)
				if d.Estimate > 0 {
					estimate = "+" + estimate
				}
				s.Rows = append(s.Rows, []string{row.Label, m.String(), estimate, Span(m, d.Low, d.High), Number(d.HolmP), strconv.Itoa(d.Covered)})
			}
		}
	}
	return s
}
