package sheet

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

// markup is what excelize's row reader leaves out of a worksheet (ECMA-376 part 1, 18.3.1). That reader
// also passes over broken XML in silence. The library's other calls tell these things, but they pad each
// row to its last cell with no bound, and search the row again for every cell.
type markup struct {
	Marked  markedRows    `xml:"sheetData>row"`
	Columns []columnRange `xml:"cols>col"`
	Merges  []struct {
		Area area `xml:"ref,attr"`
	} `xml:"mergeCells>mergeCell"`
	Calculation struct {
		Requested bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"sheetCalcPr"`
}

// columnRange is a col element. It counts from 1, and includes both ends.
type columnRange struct {
	First  int  `xml:"min,attr"`
	Last   int  `xml:"max,attr"`
	Hidden bool `xml:"hidden,attr"`
}

// markupCell is a c element.
type markupCell struct {
	Reference string `xml:"r,attr"`
	Kind      string `xml:"t,attr"`
	Style     int32  `xml:"s,attr"`
	Formula   *struct {
		Kind    string `xml:"t,attr"`
		Results string `xml:"ref,attr"`
	} `xml:"f"`
	Value  *string   `xml:"v"`
	Inline *struct{} `xml:"is"`
}

// markedRows takes in rows one at a time, and keeps only their marks.
type markedRows struct {
	book *workbook
	rows []Row
	line int
	// arrayEnds has, by column, the last line of an array formula, which only its first cell mentions.
	arrayEnds map[int]int
}

// UnmarshalXML adds a row, unless it has no value and no formula.
func (m *markedRows) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Line   int          `xml:"r,attr"`
		Hidden bool         `xml:"hidden,attr"`
		Cells  []markupCell `xml:"c"`
	}
	if err := decoder.DecodeElement(&element, &start); err != nil {
		return err
	}
	row := Row{Line: cmp.Or(element.Line, m.line+1), hidden: element.Hidden}
	if row.Line <= m.line || row.Line > excelize.TotalRows {
		return fmt.Errorf("row %d is out of order", row.Line)
	}
	m.line = row.Line
	column := -1
	for _, cell := range element.Cells {
		at, err := parsePosition(cell.Reference, position{row.Line, column + 1})
		if err != nil || at.line != row.Line || at.column <= column {
			return cmp.Or(err, fmt.Errorf("row %d: the cell %.20s is out of order", row.Line, cell.Reference))
		}
		column = at.column
		if err := m.add(&row, column, cell); err != nil {
			return fmt.Errorf("row %d, column %d: %w", row.Line, column+1, err)
		}
	}
	if row.width() > 0 {
		m.rows = append(m.rows, row)
	}
	return m.book.spend(row.width())
}

func (m *markedRows) add(row *Row, column int, cell markupCell) error {
	if cell.Formula != nil && cell.Formula.Kind == "array" && cell.Formula.Results != "" {
		var results area
		if err := results.UnmarshalText([]byte(cell.Formula.Results)); err != nil {
			return err
		}
		for column := results.from.column; column <= results.to.column; column++ {
			m.arrayEnds[column] = results.to.line
		}
		if err := m.book.spend(results.to.column - results.from.column); err != nil {
			return err
		}
	}
	traits, err := m.book.traits(cell, cell.Formula != nil || row.Line <= m.arrayEnds[column])
	if traits != 0 {
		row.set(column, "", mark{style: cell.Style, traits: traits})
	}
	return err
}

// position has lines from 1 and columns from 0.
type position struct{ line, column int }

// parsePosition reads a reference such as B7. An empty one stands for the next cell.
func parsePosition(reference string, next position) (position, error) {
	if reference == "" {
		return next, nil
	}
	column, line, err := excelize.CellNameToCoordinates(reference)
	return position{line, column - 1}, err
}

// area includes both corners.
type area struct{ from, to position }

// UnmarshalText reads a range such as B7:C9, or one cell.
func (a *area) UnmarshalText(text []byte) error {
	first, last, _ := strings.Cut(string(text), ":")
	p, firstErr := parsePosition(first, position{})
	q, lastErr := parsePosition(last, p)
	a.from = position{min(p.line, q.line), min(p.column, q.column)}
	a.to = position{max(p.line, q.line), max(p.column, q.column)}
	return cmp.Or(firstErr, lastErr)
}
