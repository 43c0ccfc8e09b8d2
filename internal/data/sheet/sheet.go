package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// sheet is the rows of a worksheet that have values, and their layout.
type sheet struct {
	book          *workbook
	rows          []Row
	merges        []area
	hiddenColumns []area
	calculation   calculation
	// lastLine also counts cells that only look empty, such as a formula that gives "".
	lastLine int
}

// sheetReader holds the state of one pass through a worksheet's XML.
type sheetReader struct {
	*sheet
	x *scanner
	// at is the place of the next cell, unless that names its own.
	at     position
	hidden bool
	// row collects the cells of one line, and its slices are reused.
	row Row
	// arrayEnds has, by column, the last line of an array formula, which only its first cell mentions.
	arrayEnds map[int]int
}

func (b *workbook) readSheet(part string) (*sheet, error) {
	x, err := b.open(part)
	if err != nil {
		return nil, err
	}
	// The count spares most overfull sheets the cost of being read up to the limit.
	if strings.Count(x.rest, "</v>") > maxSheetCells {
		return nil, errSheetTooFull
	}
	r := sheetReader{sheet: &sheet{book: b, calculation: b.calculation}, x: x, arrayEnds: map[int]int{}}
	for x.next(0) {
		if err := r.readElement(); err != nil {
			return nil, err
		}
	}
	r.endRow()
	return r.sheet, x.err
}

func (r *sheetReader) readElement() error {
	x := r.x
	switch {
	case x.section == "sheetData" && x.name == "c":
		return r.readCell()
	case x.section == "sheetData" && x.name == "row":
		r.at = position{line: r.at.line + 1}
		r.hidden = x.isTrue("hidden")
		number := x.attribute("r")
		if number != "" {
			r.at.line, _ = strconv.Atoi(number)
		}
	case x.section == "mergeCells" && x.name == "mergeCell":
		if len(r.merges) == maxMergedCells/2 {
			return errTooMerged
		}
		merged, err := parseArea(x.attribute("ref"))
		r.merges = append(r.merges, merged)
		return err
	case x.section == "cols" && len(r.hiddenColumns) < sheetColumns && x.isTrue("hidden"):
		first, _ := strconv.Atoi(x.attribute("min"))
		last, _ := strconv.Atoi(x.attribute("max"))
		r.hiddenColumns = append(r.hiddenColumns, area{position{column: first - 1}, position{column: last - 1}})
	case x.section == "sheetCalcPr":
		r.calculation.read(x)
	}
	return nil
}

func (r *sheetReader) readCell() (err error) {
	reference := r.x.attribute("r")
	if reference != "" {
		r.at, err = parsePosition(reference)
		if err != nil {
			return err
		}
	}
	at := r.at
	r.at.column++
	if !at.isOnGrid() {
		return fmt.Errorf("a cell of row %d is off the grid", at.line)
	}
	if r.x.isEmpty {
		return nil
	}
	stored, err := r.readStored(at)
	if err != nil {
		return err
	}
	text, traits, err := r.book.interpret(stored)
	if err != nil {
		return fmt.Errorf("row %d, column %d: %w", at.line, at.column+1, err)
	}
	if stored.isFormula || stored.value != "" {
		r.lastLine = max(r.lastLine, at.line)
	}
	if text == "" {
		return nil
	}
	return r.add(at, text, mark{style: stored.style, column: uint16(at.column), traits: traits})
}

func (r *sheetReader) readStored(at position) (storedCell, error) {
	x := r.x
	c := storedCell{kind: x.attribute("t"), isFormula: at.line <= r.arrayEnds[at.column]}
	digits := x.attribute("s")
	if digits != "" {
		style, _ := strconv.ParseInt(digits, 10, 32)
		c.style = int32(style)
	}
	depth := x.depth
	for x.next(depth) {
		switch x.name {
		case "v":
			c.value = x.text()
			c.hasValue = true
		case "is":
			c.value = richText(x)
			c.hasValue = true
			c.kind = "inlineStr"
		case "f":
			c.isFormula = true
			if err := r.readArrayFormula(); err != nil {
				return c, err
			}
		}
	}
	return c, x.err
}

func (r *sheetReader) readArrayFormula() error {
	if r.x.attribute("t") != "array" || r.x.attribute("ref") == "" {
		return nil
	}
	results, err := parseArea(r.x.attribute("ref"))
	if err != nil {
		return err
	}
	for column := results.from.column; column <= results.to.column; column++ {
		r.arrayEnds[column] = results.to.line
	}
	return r.book.spend(results.to.column - results.from.column)
}

func (b *workbook) spend(values int) error {
	b.values += values
	if b.values > maxSheetCells {
		return errSheetTooFull
	}
	return nil
}

func (r *sheetReader) add(at position, text string, m mark) error {
	if at.line < r.row.Line || at.line == r.row.Line && at.column < r.row.width() {
		return fmt.Errorf("row %d, column %d: the cell is repeated or out of order", at.line, at.column+1)
	}
	if at.line > r.row.Line {
		r.endRow()
		r.row = Row{Line: at.line, hidden: r.hidden, cells: r.row.cells[:0], marks: r.row.marks[:0]}
	}
	r.row.cells = append(r.row.cells, text)
	r.row.marks = append(r.row.marks, m)
	return r.book.spend(1)
}

func (r *sheetReader) endRow() {
	row := r.row
	row.cells = slices.Clone(row.cells)
	row.marks = slices.Clone(row.marks)
	if len(row.cells) > 0 {
		r.rows = append(r.rows, row)
	}
}

func (s *sheet) blankLines() (lines []int) {
	rows := s.rows
	for line := 1; line <= s.lastLine; line++ {
		if len(rows) > 0 && rows[0].Line == line {
			rows = rows[1:]
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}
