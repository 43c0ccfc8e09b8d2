package sheet

import "slices"

// sampleRows decide the delimiter and the width.
const sampleRows = 200

// Row is a line of a file. It stores no empty cell at its end.
type Row struct {
	Line  int
	cells []string
	// marks describe the cells of a workbook's row, and are nil for any other row.
	marks []mark
	// length counts the cells of a line of text, with the empty ones.
	length int32
	// quoted says that the first cell was in quotes.
	quoted bool
	hidden bool
}

// mark is what a workbook knows of a cell besides its text.
type mark struct {
	style  int32
	traits trait
}

type trait uint16

const (
	numeric trait = 1 << iota
	textual
	boolean
	isoDate  // The number is stored as a date in words.
	failed   // The cell holds an error value.
	computed // The cell holds a formula's result.
	unsaved  // The cell holds a formula without a result.
	copied   // The value comes from the first cell of a merged range.
	disputed // A merged range leaves the value in doubt.
)

func (m mark) has(t trait) bool { return m.traits&t != 0 }

func (r Row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func (r Row) mark(column int) mark {
	if column < len(r.marks) {
		return r.marks[column]
	}
	return mark{}
}

// set gives a cell of a workbook's row its value, and widens the row to reach it.
func (r *Row) set(column int, text string, m mark) {
	for len(r.cells) <= column {
		r.cells = append(r.cells, "")
		r.marks = append(r.marks, mark{})
	}
	r.cells[column] = text
	r.marks[column] = m
}

func (r Row) clone() Row {
	r.cells = slices.Clone(r.cells)
	return r
}

// width leaves out empty cells at the end.
func (r Row) width() int { return len(r.cells) }

// first is the first column with a value. The row must not be blank.
func (r Row) first() int { return slices.IndexFunc(r.cells, isFilled) }

// before returns the row without the cells from a column on.
func (r Row) before(column int) Row {
	r.cells = trimEmpty(r.cells[:min(column, len(r.cells))])
	r.marks = r.marks[:min(len(r.cells), len(r.marks))]
	return r
}

func (r Row) filled() int  { return count(r.cells, isFilled) }
func (r Row) numbers() int { return count(r.cells, isNumber) }

func isFilled(cell string) bool { return cell != "" }

func trimEmpty(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// place is the index of the first row on or below a line.
func place(rows []Row, line int) int {
	at, _ := slices.BinarySearchFunc(rows, line, func(r Row, line int) int { return r.Line - line })
	return at
}

func sample(rows []Row) []Row { return rows[:min(len(rows), sampleRows)] }

// commonest returns the measure that most of the first rows share, and how many do.
func commonest(rows []Row, measure func(Row) int) (value, most int) {
	counts := map[int]int{}
	for _, row := range sample(rows) {
		v := measure(row)
		counts[v]++
		if counts[v] > most || counts[v] == most && v > value {
			value = v
			most = counts[v]
		}
	}
	return value, most
}

func rowLength(r Row) int { return int(r.length) }
