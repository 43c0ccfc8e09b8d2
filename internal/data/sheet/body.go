package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxFootnotes keeps a long run of damaged records from passing for notes.
const maxFootnotes = 50

var (
	totalLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|mean|average):?$`)
	// statisticLabel may follow a total. Alone it proves nothing: SD is also a state.
	statisticLabel = regexp.MustCompile(`(?i)^(s\.?[de]\.?|std\.? ?(dev)?|median|min(imum)?|max(imum)?|count|n):?$`)
)

// setRows keeps the records among the rows below the header, and checks their shape.
func (t *Table) setRows(rows []Row, header Row) error {
	t.Rows = rows
	t.dropFootnotes()
	if err := t.checkLengths(header); err != nil {
		return err
	}
	if err := t.dropSideNotes(); err != nil {
		return err
	}
	t.dropFootnotes() // Side notes may have hidden some.
	if len(t.Rows) == 0 {
		return fmt.Errorf("%s has names but no rows", t.File)
	}
	// A sheet's empty cells cost nothing until their columns are used.
	if t.sheet == nil && len(t.Rows)*len(t.Names) > maxCells {
		return fmt.Errorf("%s: %w", t.File, errTooManyCells)
	}
	return t.checkNoTotals()
}

// dropFootnotes passes over the last rows if they hold only a few words, and are set apart from the
// records: by an empty line, by their length, or by standing under a number.
func (t *Table) dropFootnotes() {
	width := len(t.Names)
	isRagged := func(r Row) bool { return t.sheet == nil && (rowLength(r) < width || r.width() > width) }
	start := len(t.Rows)
	for i := len(t.Rows) - 1; i > max(0, len(t.Rows)-maxFootnotes); i-- {
		row := t.Rows[i]
		above := t.Rows[i-1]
		isSparse := 2*row.filled() <= width || isRagged(row)
		if !isSparse || row.numbers() > 0 || t.meansMissing(row.cell(row.first())) {
			break
		}
		if isRagged(row) && numbersWithin(row) >= max(1, t.Rows[0].numbers()) {
			break
		}
		if row.Line > above.Line+1 || isRagged(row) || isNumber(above.cell(row.first())) {
			start = i
		}
	}
	if start == len(t.Rows) {
		return
	}
	note := t.Rows[start]
	t.notef("the lines from %d on (%.40q) are taken for notes, and passed over", note.Line, note.cell(note.first()))
	t.Rows = t.Rows[:start]
	t.blanks = slices.DeleteFunc(t.blanks, func(line int) bool { return line > t.Rows[start-1].Line })
}

// numbersWithin finds those of a record that a stray quote or another delimiter has left in one cell.
func numbersWithin(r Row) (n int) {
	isDelimiter := func(c rune) bool { return strings.ContainsRune("\t;|, \"", c) }
	for _, cell := range r.cells {
		for piece := range strings.FieldsFuncSeq(cell, isDelimiter) {
			if isNumber(piece) {
				n++
			}
		}
	}
	return n
}

// checkLengths refuses a line of text whose cells may have shifted. A value past the names is safe
// only if the lines, and the header too, are padded out to it, as a spreadsheet does.
func (t *Table) checkLengths(header Row) error {
	if t.sheet != nil {
		return nil
	}
	usual, _ := commonest(t.Rows, rowLength)
	width := len(t.Names)
	for _, row := range t.Rows {
		isPadded := row.length == header.length && rowLength(row) == usual
		if rowLength(row) >= width && (row.width() <= width || isPadded) {
			continue
		}
		return fmt.Errorf("%s:%d: column %d: the row has %d cells where line %d sets %d columns; "+
			"mend or remove it, or give --delimiter or --header if those were misread",
			t.File, row.Line, min(rowLength(row), width)+1, row.length, header.Line, width)
	}
	return nil
}

// dropSideNotes passes over the cells to the right of the names.
func (t *Table) dropSideNotes() error {
	width := len(t.Names)
	first := slices.IndexFunc(t.Rows, func(r Row) bool { return r.width() > width })
	if first < 0 {
		return nil
	}
	line := t.Rows[first].Line
	adjoins := func(r Row) bool { return r.cell(width) != "" && !r.mark(width).has(copied) }
	if 2*count(t.Rows, adjoins) > len(t.Rows) {
		return fmt.Errorf("%s:%d: column %d: most rows have a value here but the column has no name, "+
			"so the names may have shifted; name it, or give --header if that was misread", t.File, line, width+1)
	}
	t.notef("cells to the right of column %d have no name, and are passed over (the first on line %d)", width, line)
	records := t.Rows[:0]
	for _, row := range t.Rows {
		row = row.before(width)
		if row.width() > 0 {
			records = append(records, row)
		} else {
			t.blanks = append(t.blanks, row.Line)
		}
	}
	t.Rows = records
	slices.Sort(t.blanks)
	return nil
}

// checkNoTotals refuses a summary at the foot, unless its label is also a value higher up.
func (t *Table) checkNoTotals() error {
	label := func(r Row) string { return r.cell(r.first()) }
	last := len(t.Rows) - 1
	for last > 0 && statisticLabel.MatchString(label(t.Rows[last])) {
		last--
	}
	total := t.Rows[last]
	column := total.first()
	repeats := func(r Row) bool { return r.cell(column) == label(total) }
	if totalLabel.MatchString(label(total)) && !slices.ContainsFunc(t.Rows[:last], repeats) {
		return t.Errorf(last, column, "looks like a row of totals, not a record; remove it")
	}
	return nil
}
