package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// fill finds the names and the records among rows that are not blank.
func (t *Table) fill(rows []Row) error {
	if len(rows) == 0 {
		return fmt.Errorf("%s is empty", t.File)
	}
	dropCommentSign(rows)
	header, err := t.findHeader(rows)
	if err != nil {
		return err
	}
	if header == NoHeader {
		t.Names = numbered(max(rowLength(rows[0]), rows[0].width()))
		return t.setRows(rows, rows[0])
	}
	names := rows[header]
	t.setNames(rows[:header+1])
	t.blanks = slices.DeleteFunc(t.blanks, func(line int) bool { return line < names.Line })
	if header > 0 {
		t.notef("the names are on line %d, and the lines above are passed over", names.Line)
	}
	return t.setRows(rows[header+1:], names)
}

// dropCommentSign removes the # that NumPy's savetxt puts before the names.
func dropCommentSign(rows []Row) {
	if len(rows) > 1 && len(rows[0].cells) > 1 && rows[0].cells[0] == "#" && rows[0].length > rows[1].length {
		rows[0].cells = rows[0].cells[1:]
		rows[0].length--
	}
}

// findHeader returns the index of the row of names, or NoHeader.
func (t *Table) findHeader(rows []Row) (int, error) {
	if t.options.Header == NoHeader {
		return NoHeader, nil
	}
	if t.options.Header == 0 {
		return t.guessHeader(rows)
	}
	header := place(rows, t.options.Header)
	if header == len(rows) || rows[header].Line != t.options.Header {
		return 0, fmt.Errorf("--header %d: %s has nothing on that line", t.options.Header, t.File)
	}
	if hasRowNames(rows[header:]) {
		t.addRowNames(&rows[header])
	}
	return header, nil
}

func (t *Table) guessHeader(rows []Row) (int, error) {
	if hasRowNames(rows) {
		t.addRowNames(&rows[0])
		return 0, nil
	}
	width, _ := commonest(rows, Row.width)
	header := firstFullRow(rows, width)
	row := rows[header]
	numbers := row.numbers()
	below := rows[min(header+1, len(rows)-1)]
	hasMark := func(cell string) bool { return strings.ContainsAny(cell, ".,") }
	switch {
	case 2*numbers <= row.filled() && (header == 0 || numbers == 0 || numbers < below.numbers()):
		return t.sheet.lastRowOfNames(rows, header), nil
	case header == 0 && numbers == max(rowLength(row), row.width()) && slices.ContainsFunc(row.cells, hasMark):
		t.notef("the first row holds numbers, so the columns are named 1 to %d", numbers)
		return NoHeader, nil
	case header == 1 && width > 2 && rowLength(rows[0]) == width-1 && rows[0].numbers() == 0:
		t.addRowNames(&rows[0])
		return 0, nil
	default:
		return 0, fmt.Errorf("%s:%d: column 1: names should stand here, but the row holds numbers; "+
			"give --header LINE or --header none, or --delimiter if that was misread", t.File, row.Line)
	}
}

// firstFullRow is the first that is as wide as most and is mostly filled. If that holds numbers,
// notes may have widened the rows, so words above it that end at an empty column come first.
func firstFullRow(rows []Row, width int) int {
	full := slices.IndexFunc(rows, func(r Row) bool { return r.width() >= width && 2*r.filled() >= width })
	if full < 0 {
		full = slices.IndexFunc(rows, func(r Row) bool { return r.width() >= width })
	}
	if rows[full].numbers() == 0 {
		return full
	}
	for i, row := range sample(rows[:full]) {
		crosses := func(r Row) bool { return r.cell(row.width()) != "" }
		below := sample(rows[i+1:])
		isWords := row.filled() > 1 && row.numbers() == 0
		if isWords && below[0].before(row.width()).numbers() > 0 && !slices.ContainsFunc(below, crosses) {
			return i
		}
	}
	return full
}

// hasRowNames recognises R's write.table, whose names are one short, by its quotes or its numbering.
func hasRowNames(rows []Row) bool {
	if len(rows) < 3 || rows[0].length == 0 || rows[0].numbers() > 0 {
		return false
	}
	width, _ := commonest(rows[1:], Row.width)
	quoted := rows[0].quoted && rows[1].quoted && rows[1].numbers() > 0
	counted := true
	for i, row := range sample(rows[1:]) {
		counted = counted && row.cell(0) == strconv.Itoa(i+1)
	}
	return rowLength(rows[0]) == width-1 && (quoted || counted)
}

func (t *Table) addRowNames(names *Row) {
	names.cells = slices.Insert(names.cells, 0, "")
	names.length++
	t.notef("the names are one short, so the first column is taken for row names")
}

// setNames takes the names from the last of the rows.
func (t *Table) setNames(rows []Row) {
	header := rows[len(rows)-1]
	t.Names = make([]string, header.width())
	for column := range t.Names {
		if !header.mark(column).has(unsaved) {
			t.Names[column] = unquote(strings.TrimPrefix(header.cell(column), "# "))
		}
		if t.Names[column] == "" {
			t.Names[column] = strconv.Itoa(column + 1)
			t.Unnamed = append(t.Unnamed, column)
		}
	}
	t.sheet.qualify(t.Names, rows[:len(rows)-1])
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
	if len(name) > maxNameBytes {
		name = strings.ToValidUTF8(name[:maxNameBytes], "")
	}
	for _, quote := range []string{`'`, `"`} {
		if len(name) > 2 && strings.HasPrefix(name, quote) && strings.HasSuffix(name, quote) {
			name = name[1 : len(name)-1]
		}
	}
	return strings.Join(strings.Fields(name), " ")
}
