package sheet

import (
	"cmp"
	"slices"
)

// spread is a value, and the cells that take it.
type spread struct {
	text                    string
	mark                    mark
	rows                    []Row
	firstColumn, lastColumn int
}

// spreadDown gives a merged range's value to the rows below it in its first column. Rows with no value
// of their own stay blank, since they only make a record taller.
func (s *sheet) spreadDown() error {
	spreads := s.spreads(s.rows)
	for i := range spreads {
		spreads[i].rows = spreads[i].rows[1:]
		spreads[i].lastColumn = spreads[i].firstColumn
	}
	return apply(spreads, s.rows)
}

// disputeAcross marks the columns that a merged number runs into, since it might belong to any or all
// of them. A word merged across is a remark, and leaves them empty.
func (s *sheet) disputeAcross(records []Row, width int) error {
	spreads := slices.DeleteFunc(s.spreads(records), func(own spread) bool { return !isNumber(own.text) })
	for i := range spreads {
		spreads[i].mark.traits |= disputed
		spreads[i].firstColumn++
		spreads[i].lastColumn = min(spreads[i].lastColumn, width-1)
	}
	return apply(spreads, records)
}

// spreads returns the merged ranges that start with a value in one of the rows.
func (s *sheet) spreads(rows []Row) []spread {
	spreads := make([]spread, 0, len(s.merges))
	for _, merged := range s.merges {
		from := merged.from
		covered := rows[place(rows, from.line):place(rows, merged.to.line+1)]
		if len(covered) == 0 || covered[0].Line != from.line || covered[0].cell(from.column) == "" {
			continue
		}
		top := covered[0]
		own := spread{top.cell(from.column), top.mark(from.column), covered, from.column, merged.to.column}
		spreads = append(spreads, own)
	}
	return spreads
}

func apply(spreads []spread, rows []Row) error {
	cells := 0
	for _, own := range spreads {
		cells += len(own.rows) * (own.lastColumn - own.firstColumn + 1)
		if cells > maxMergedCells {
			return errTooMerged
		}
	}
	for _, own := range spreads {
		for column := own.firstColumn; column <= own.lastColumn; column++ {
			for i := range own.rows {
				own.rows[i].appendCopy(column, own.text, own.mark)
			}
		}
	}
	for i := range rows {
		rows[i].settle()
	}
	return nil
}

// appendCopy leaves the row out of order until settle is called.
func (r *Row) appendCopy(column int, text string, m mark) {
	m.column = uint16(column)
	m.traits |= copied
	r.cells = append(r.cells, text)
	r.marks = append(r.marks, m)
}

// settle puts appended copies in order. A cell that has its own value keeps it, disputed if they differ.
func (r *Row) settle() {
	if !r.marks[len(r.marks)-1].has(copied) {
		return
	}
	order := make([]int, len(r.marks))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(r.column(a)-r.column(b), a-b) })
	cells := make([]string, 0, len(order))
	marks := make([]mark, 0, len(order))
	for _, i := range order {
		last := len(marks) - 1
		if last < 0 || marks[last].column != r.marks[i].column {
			cells = append(cells, r.cells[i])
			marks = append(marks, r.marks[i])
		} else if cells[last] != r.cells[i] {
			marks[last].traits |= disputed
		}
	}
	r.cells = cells
	r.marks = marks
}

// Repeats reports whether a row has these columns only from ranges merged with the row above.
func (t *Table) Repeats(row int, columns []int) bool {
	return !slices.ContainsFunc(columns, func(column int) bool { return !t.Rows[row].mark(column).has(copied) })
}
