package sheet

import (
	"fmt"
	"slices"
)

// Pair makes sure that two files' rows go together by position. An empty row may be
// decoration or a record with no values, and only the counts can tell which.
func Pair(a, b *Table) error {
	inA := a.blankPlaces()
	inB := b.blankPlaces()
	switch {
	case len(a.Rows) == len(b.Rows) && (inA == nil || inB == nil || slices.Equal(inA, inB)):
		return nil
	case len(a.Rows) == len(b.Rows):
		return fmt.Errorf("%s:%d: column 1: this row is empty, and %s has empty rows elsewhere, "+
			"so the rows could pair up in two ways; remove them, or write NA in them", a.File, a.blanks[0], b.File)
	case len(a.Rows)+len(a.blanks) == len(b.Rows)+len(b.blanks):
		a.restoreBlanks()
		b.restoreBlanks()
		return nil
	case len(a.Rows) < len(b.Rows):
		a, b = b, a
	}
	return fmt.Errorf("%s:%d: column 1: this row has no partner: the file has %d rows and %s has %d; "+
		"they must pair up, with NA for a missing value",
		a.File, a.Rows[len(b.Rows)].Line, len(a.Rows), b.File, len(b.Rows))
}

// blankPlaces lists the row that follows each empty one.
func (t *Table) blankPlaces() (rows []int) {
	for _, line := range t.blanks {
		at := place(t.Rows, line)
		if at < len(t.Rows) {
			rows = append(rows, at)
		}
	}
	return rows
}

func (t *Table) restoreBlanks() {
	t.Rows = slices.Grow(t.Rows, len(t.blanks))
	for _, line := range t.blanks {
		t.Rows = append(t.Rows, Row{Line: line})
	}
	slices.SortFunc(t.Rows, func(a, b Row) int { return a.Line - b.Line })
}
