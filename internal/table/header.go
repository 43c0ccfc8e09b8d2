package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxCells = 30_000_000

var totalLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|mean|average):?$`)

// fill finds the names, and checks the rows below them. A workbook's rows may end early.
func (t *Table) fill(rows []Row) error {
	for _, row := range rows {
		if blank(row) {
			t.blanks = append(t.blanks, row.Line)
		}
	}
	if rows = slices.DeleteFunc(rows, blank); len(rows) == 0 {
		return fmt.Errorf("%s is empty", t.File)
	}
	if len(rows[0].Cells) > 1 && rows[0].Cells[0] == "#" && len(rows) > 1 && len(rows[0].Cells) > len(rows[1].Cells) { // as NumPy's savetxt
		rows[0].Cells = rows[0].Cells[1:]
	}
	header, err := t.findHeader(rows)
	if err != nil {
		return err
	}
	if header == NoHeader {
		t.Names = numbered(len(rows[0].Cells))
	} else {
		t.Names = slices.Clone(rows[header].Cells[:rows[header].width()])
	}
	for i, name := range t.Names {
		if t.Names[i] = unquote(strings.TrimPrefix(name, "# ")); name == "" {
			t.Names[i], t.Unnamed = strconv.Itoa(i+1), append(t.Unnamed, i)
		}
	}
	if t.Rows = rows[header+1:]; len(t.Rows) == 0 {
		return fmt.Errorf("%s has names but no rows", t.File)
	}
	if header >= 0 {
		t.blanks = slices.DeleteFunc(t.blanks, func(line int) bool { return line < rows[header].Line })
	}
	if header > 0 {
		t.notef("the names are on line %d, and the lines above are passed over", rows[header].Line)
	}
	width := len(t.Names)
	if len(t.Rows)*width > maxCells {
		return t.tooManyCells()
	}
	for i, row := range t.Rows {
		if row.width() > width || len(row.Cells) < width && !t.workbook {
			return fmt.Errorf("%s:%d: column %d: the row has %d cells where the first has %d; mend or remove it, or give --delimiter or --header if those were misread",
				t.File, row.Line, min(len(row.Cells), width)+1, len(row.Cells), width)
		}
		t.Rows[i].Cells = append(row.Cells, make([]string, max(0, width-len(row.Cells)))...)[:width]
	}
	last := len(t.Rows) - 1
	first := slices.IndexFunc(t.Rows[last].Cells, func(cell string) bool { return cell != "" })
	if label := t.Rows[last].Cells[first]; totalLabel.MatchString(label) && !slices.ContainsFunc(t.Rows[:last], func(r Row) bool { return r.Cells[first] == label }) {
		return t.Errorf(last, first, "looks like a row of totals, not a record; remove it")
	}
	return nil
}

func (t *Table) tooManyCells() error {
	return fmt.Errorf("%s: a data file may have at most %d million cells; keep only the columns that you need", t.File, maxCells/1_000_000)
}

// findHeader takes the first row that is as wide as most and is mostly filled.
func (t *Table) findHeader(rows []Row) (int, error) {
	if t.options.Header == NoHeader {
		return NoHeader, nil
	}
	if line := t.options.Header; line > 0 {
		if i := slices.IndexFunc(rows, func(r Row) bool { return r.Line == line }); i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("--header %d: %s has nothing on that line", line, t.File)
	}
	width, _ := commonest(rows, Row.width)
	count := func(r Row, is func(string) bool) int {
		return len(slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return !is(cell) }))
	}
	filled := func(r Row) int { return count(r, func(cell string) bool { return cell != "" }) }
	numbers := func(r Row) int { return count(r, func(cell string) bool { return spelling(cell) != word }) }
	header := slices.IndexFunc(rows, func(r Row) bool { return r.width() >= width && 2*filled(r) >= width })
	if header < 0 {
		header = slices.IndexFunc(rows, func(r Row) bool { return r.width() >= width })
	}
	switch row := rows[header]; {
	case 2*numbers(row) <= filled(row) && (header == 0 || numbers(row) < numbers(rows[min(header+1, len(rows)-1)]) || numbers(row) == 0):
		return header, nil
	case header == 0 && numbers(row) == len(row.Cells) && count(row, func(cell string) bool { return strings.ContainsAny(cell, ".,") }) > 0:
		t.notef("the first row holds numbers, so the columns are named 1 to %d", len(row.Cells))
		return NoHeader, nil
	case header == 1 && !t.workbook && len(rows[0].Cells) == width-1 && width > 2 && numbers(rows[0]) == 0: // as R's write.table
		rows[0].Cells = slices.Insert(rows[0].Cells, 0, "")
		t.notef("the names are one short, so the first column is taken for row names")
		return 0, nil
	default:
		return 0, fmt.Errorf("%s:%d: column 1: names should stand here, but the row holds numbers; give --header LINE or --header none, or --delimiter if that was misread", t.File, row.Line)
	}
}

func numbered(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}

// unquote removes the quotes that CSV does not know, and evens out spaces.
func unquote(name string) string {
	for _, quote := range []string{`'`, `"`} {
		if len(name) > 2 && strings.HasPrefix(name, quote) && strings.HasSuffix(name, quote) {
			name = name[1 : len(name)-1]
		}
	}
	return strings.Join(strings.Fields(name), " ")
}
