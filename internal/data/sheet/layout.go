package sheet

import (
	"slices"
	"strings"
)

// noteLayout says where the table differs from what a spreadsheet shows of it.
func (t *Table) noteLayout() {
	hiddenRows := count(t.Rows, func(r Row) bool { return r.hidden })
	if hiddenRows > 0 {
		t.notef("%d of %d rows are hidden or filtered out, and are read like the rest; delete them to leave them out",
			hiddenRows, len(t.Rows))
	}
	var hiddenColumns []string
	for column := range t.Names {
		covers := func(c columnRange) bool { return c.First <= column+1 && column+1 <= c.Last }
		if slices.ContainsFunc(t.sheet.hiddenColumns, covers) {
			hiddenColumns = append(hiddenColumns, t.describe(column))
		}
	}
	if hiddenColumns != nil {
		t.notef("hidden columns are numbered and read like the rest: %.200s", strings.Join(hiddenColumns, ", "))
	}
	isFromAbove := func(m mark) bool { return m.has(copied) && !m.has(disputed) }
	mergedRows := count(t.Rows, func(r Row) bool { return slices.ContainsFunc(r.marks, isFromAbove) })
	if mergedRows > 0 {
		t.notef("%d of %d rows take a value from a cell merged with the row above", mergedRows, len(t.Rows))
	}
}
