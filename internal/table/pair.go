package table

import (
	"fmt"
	"slices"
)

// Pair makes sure that two files' rows go together by position. An empty row may be
// decoration or a record with no values, and only the counts can tell which.
func Pair(a, b *Table) error {
	before := func(t *Table) (rows []int) {
		for _, blank := range t.blanks {
			if at := t.place(blank); at < len(t.Rows) {
				rows = append(rows, at)
			}
		}
		return rows
	}
	switch inA, inB := before(a), before(b); {
	case len(a.Rows) == len(b.Rows) && (inA == nil || inB == nil || slices.Equal(inA, inB)):
		return nil
	case len(a.Rows) == len(b.Rows):
		return fmt.Errorf("%s:%d: column 1: this row is empty, and %s has empty rows elsewhere, so the rows could pair up in two ways; remove them, or write NA in them",
			a.File, a.blanks[0], b.File)
	case len(a.Rows)+len(a.blanks) == len(b.Rows)+len(b.blanks):
		a.restoreBlanks()
		b.restoreBlanks()
		return nil
	case len(a.Rows) < len(b.Rows):
		a, b = b, a
	}
	return fmt.Errorf("%s:%d: column 1: this row has no partner: the file has %d rows and %s has %d; they must pair up, with NA for a missing value",
		a.File, a.Rows[len(b.Rows)].Line, len(a.Rows), b.File, len(b.Rows))
}

func (t *Table) place(line int) int {
	at, _ := slices.BinarySearchFunc(t.Rows, line, func(r Row, line int) int { return r.Line - line })
	return at
}

func (t *Table) restoreBlanks() {
	for _, line := range t.blanks {
		t.Rows = append(t.Rows, Row{Line: line, Cells: make([]string, len(t.Names))})
	}
	slices.SortFunc(t.Rows, func(a, b Row) int { return a.Line - b.Line })
}
