package sheet

import "slices"

// maxRowsOfNames is the tallest header that merged cells may tie together.
const maxRowsOfNames = 4

// lastRowOfNames follows a header down through rows that merged cells tie to it. The sheet may be nil.
func (s *sheet) lastRowOfNames(rows []Row, header int) int {
	last := min(header+maxRowsOfNames, len(rows)) - 1
	for s != nil && header < last {
		line := rows[header].Line
		below := rows[header+1]
		endsBelow := slices.ContainsFunc(s.merges, func(a area) bool {
			return a.from.line <= line && a.to.line == below.Line
		})
		headsGroup := slices.ContainsFunc(s.merges, func(a area) bool {
			spans := a.from.line <= line && line <= a.to.line && a.to.line < below.Line
			return spans && a.to.column > a.from.column && below.cell(a.from.column+1) != ""
		})
		// Names may be numbers, such as years, but then one sign is not enough.
		isNames := endsBelow && headsGroup || (endsBelow || headsGroup) && below.numbers() == 0
		if !isNames {
			break
		}
		rows[header+1].inherit(rows[header])
		header++
	}
	return header
}

// inherit fills the gaps in a row of names from the row above.
func (r *Row) inherit(above Row) {
	for column, name := range above.cells {
		if name != "" && r.cell(column) == "" {
			r.copyTo(column, name, above.mark(column))
		}
	}
}

// qualify puts the name of its group, merged across the last row above, before each repeated name.
// The sheet may be nil.
func (s *sheet) qualify(names []string, above []Row) {
	if s == nil || len(above) == 0 {
		return
	}
	groups := above[len(above)-1]
	uses := map[string]int{}
	for _, name := range names {
		uses[name]++
	}
	ends := map[int]int{}
	for _, merged := range s.merges {
		if merged.from.line == groups.Line && merged.to.column > merged.from.column {
			ends[merged.from.column] = merged.to.column
		}
	}
	group := ""
	end := -1
	for column, name := range names {
		if own, ok := ends[column]; ok {
			group = unquote(groups.cell(column))
			end = own
		}
		if column <= end && group != "" && uses[name] > 1 {
			names[column] = group + " " + name
		}
	}
}
