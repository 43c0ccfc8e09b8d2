package sheet

import "slices"

// spreadDown gives a merged range's value to the rows below it in its first column. Rows with no value
// of their own stay blank, since they only make a record taller.
func (s *sheet) spreadDown() error {
	for _, merged := range s.merges {
		rows := merged.covered(s.rows)
		column := merged.from.column
		for i := 1; i < len(rows); i++ {
			if err := s.spend(max(1, column+1-rows[i].width())); err != nil {
				return err
			}
			rows[i].copyTo(column, rows[0].cell(column), rows[0].mark(column))
		}
	}
	return nil
}

// disputeAcross marks the columns that a merged number runs into, since it might belong to any or all
// of them. A word merged across is a remark, and leaves them empty.
func (s *sheet) disputeAcross(records []Row, width int) error {
	for _, merged := range s.merges {
		rows := merged.covered(records)
		first := merged.from.column
		last := min(merged.to.column, width-1)
		if len(rows) == 0 || last <= first || !isNumber(rows[0].cell(first)) {
			continue
		}
		if err := s.spend(len(rows) * (last - first)); err != nil {
			return err
		}
		for i := range rows {
			for column := first + 1; column <= last; column++ {
				rows[i].copyTo(column, rows[0].cell(first), mark{traits: disputed})
			}
		}
	}
	return nil
}

// covered returns the rows within a merged range, or none unless the range starts with a value in them.
func (a area) covered(rows []Row) []Row {
	rows = rows[place(rows, a.from.line):place(rows, a.to.line+1)]
	if len(rows) == 0 || rows[0].Line != a.from.line || rows[0].cell(a.from.column) == "" {
		return nil
	}
	return rows
}

// copyTo fills an empty cell. One that has its own value keeps it, disputed if the two differ.
func (r *Row) copyTo(column int, text string, m mark) {
	if r.cell(column) == "" {
		m.traits |= copied
		r.set(column, text, m)
	} else if r.cell(column) != text {
		r.marks[column].traits |= disputed
	}
}

// Repeats reports whether a row has these columns only from ranges merged with the row above.
func (t *Table) Repeats(row int, columns []int) bool {
	return !slices.ContainsFunc(columns, func(column int) bool { return !t.Rows[row].mark(column).has(copied) })
}
