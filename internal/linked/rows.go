package linked

import (
	"fmt"
	"strings"

	"github.com/unshuffle/unshuffle/internal/table"
)

func emptyColumn(t *table.Table, columns []int) error {
	for _, column := range columns {
		row := 0
		for row < len(t.Rows) && t.Missing(row, column) {
			row++
		}
		if row == len(t.Rows) {
			return t.Errorf(0, column, "is missing, as in every row; leave the column out")
		}
	}
	return nil
}

func missingCounts(t *table.Table, columns []int) (counts []string) {
	for _, column := range columns {
		count := 0
		for row := range t.Rows {
			if t.Missing(row, column) {
				count++
			}
		}
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " in ", t.Names[column]))
		}
	}
	return counts
}

// compareIDs speaks up if both files have the ID, and it disagrees with their order.
func (d *Data) compareIDs(id string, a, b *table.Table) {
	inA, _ := a.Columns(id)
	inB, _ := b.Columns(id)
	if len(inA) != 1 || len(inB) != 1 || !strings.EqualFold(a.Names[inA[0]], id) {
		return
	}
	for row := range a.Rows {
		if a.Text(row, inA[0]) != b.Text(row, inB[0]) {
			d.notef("%s:%d: from here the two files' IDs differ; rows are paired by position, so sort or join first if the IDs are right", b.File, b.Rows[row].Line)
			return
		}
	}
}
