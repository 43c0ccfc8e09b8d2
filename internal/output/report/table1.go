package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/setting"
)

// Table1 is the paper's table of thresholds and times.
func Table1(t threshold.Table1) doc.Output { return thresholdOutput(t, table1{t}.layout) }

type table1 struct{ threshold.Table1 }

// entry is an estimator's text in one block's column.
type entry func(b summary.Block, label string) string

// layout has the paper's three groups of columns, with a column in each for each block
// of Times. The intervals follow in a table of their own.
func (t table1) layout() doc.Document {
	values := t.newSection("Zhang and Li's Table 1, measured")
	t.addGroup(&values, "SNR needed", t.along(data.SNR, thresholdValue, twoDigits))
	t.addGroup(&values, "time: ms (× "+t.Times.Yardstick+")", t.cost)
	t.addGroup(&values, "largest h/n", t.along(data.H, thresholdValue, t.roundedShare))
	values.Note(t.method())
	values.Note(thresholdNotes(t.Result)...)

	spans := t.newSection("95% intervals of the thresholds")
	t.addGroup(&spans, "SNR needed", t.along(data.SNR, thresholdSpan, setting.FormatNumber))
	t.addGroup(&spans, "largest h/n", t.along(data.H, thresholdSpan, t.exactShare))
	return doc.Document{values, spans}
}

func (t table1) newSection(title string) doc.Section {
	s := doc.Section{Title: title, Groups: []string{""}, Header: []string{"m, p:"}, TextColumns: 1}
	for _, label := range group.Keys(t.Searches, func(s *threshold.Search) string { return s.Label }) {
		s.Rows = append(s.Rows, []string{label})
	}
	return s
}

func (t table1) addGroup(s *doc.Section, title string, text entry) {
	for _, b := range t.Times.Blocks {
		s.Groups = append(s.Groups, title)
		s.Header = append(s.Header, fmt.Sprintf("%d, %d", b.Cell.M, b.Cell.P))
		for i, row := range s.Rows {
			s.Rows[i] = append(row, text(b, row[0]))
		}
	}
}

func (t table1) along(axis string, show func(*threshold.Search, numberFormat) string, number numberFormat) entry {
	return func(b summary.Block, label string) string { return show(t.Search(label, b.Cell, axis), number) }
}

func (t table1) firstCell() data.Cell { return t.Times.Blocks[0].Cell }

// roundedShare rounds down, since it is a promise.
func (t table1) roundedShare(h float64) string {
	hundredths := math.Floor(100 * h / float64(t.firstCell().N))
	if hundredths < 1 {
		return "<0.01"
	}
	return strconv.FormatFloat(hundredths/100, 'f', 2, 64)
}

func (t table1) exactShare(h float64) string {
	return strconv.FormatFloat(h/float64(t.firstCell().N), 'f', 3, 64)
}

func (t table1) method() string {
	noise := group.Keys(t.Times.Blocks, func(b summary.Block) string {
		return fmt.Sprintf("SNR %s for m = %d", b.Cell.Text(data.SNR), b.Cell.M)
	})
	cell := t.firstCell()
	return strings.Join([]string{
		fmt.Sprintf("n %d, %s a point, seed %d.", cell.N, doc.Count(t.Trials, "trial"), t.Seed),
		fmt.Sprintf("SNR needed: for %s at h %d, searched up to 1e15.", target(t.Result), cell.H),
		fmt.Sprintf("Largest h/n: for the same, at %s.", strings.Join(noise, " and ")),
		fmt.Sprintf("Time: the median at that noise and h %d, on %v.", cell.H, timedOn(t.Times)),
		fmt.Sprintf("† marks an estimator that falls short of %s there.", target(t.Result)),
	}, " ")
}

func timedOn(r summary.Report) string {
	timed := slices.DeleteFunc(r.Rows(), func(row summary.Row) bool { return row.Machine.CPU == "" })
	machines := group.Keys(timed, func(row summary.Row) string { return row.Machine.String() })
	return strings.Join(machines, " or on ")
}

func (t table1) cost(b summary.Block, label string) string {
	row := b.Row(label)
	time := row.Value(metric.Seconds)
	if time.Kind != summary.Measured {
		return "n/a"
	}
	mark := ""
	if t.FallsShort(row) {
		mark = "†"
	}
	ratio := row.Values[metric.TimeRatio]
	return fmt.Sprintf("%s%s (%s)", mark, twoDigits(1000*time.Estimate), twoDigits(ratio.Estimate))
}

func twoDigits(v float64) string {
	if math.IsNaN(v) {
		return doc.Absent
	}
	rounded := stats.Round(v, 2)
	switch {
	case rounded >= 1e5:
		return setting.FormatNumber(rounded)
	case rounded >= 10:
		return strconv.FormatFloat(rounded, 'f', 0, 64)
	case rounded >= 1:
		return strconv.FormatFloat(rounded, 'f', 1, 64)
	default:
		return strconv.FormatFloat(v, 'f', 2, 64)
	}
}
