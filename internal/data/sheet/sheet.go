package sheet

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

// sheet is the rows of a worksheet that have values, and their layout.
type sheet struct {
	*workbook
	rows          []Row
	merges        []area
	hiddenColumns []columnRange
	// blanks are the lines without values, down to the last cell that only looks empty, such as a formula
	// that gives "".
	blanks      []int
	calculation calculation
}

func (b *workbook) readSheet(own tab) (*sheet, error) {
	part := b.part(own.part)
	// The count spares most overfull sheets the cost of being read up to the limit.
	if bytes.Count(part, []byte("</v>")) > maxSheetCells {
		return nil, errSheetTooFull
	}
	m := markup{Marked: markedRows{book: b, arrayEnds: map[int]int{}}}
	if err := xml.Unmarshal(part, &m); err != nil {
		return nil, err
	}
	s := &sheet{workbook: b, rows: m.Marked.rows, calculation: b.calculation}
	s.calculation.requested = s.calculation.requested || m.Calculation.Requested
	for _, merged := range m.Merges {
		s.merges = append(s.merges, merged.Area)
	}
	s.hiddenColumns = slices.DeleteFunc(m.Columns, func(c columnRange) bool { return !c.Hidden })
	// Other programs write names that excelize will not look up, such as long ones.
	alias := fmt.Sprint("sheet ", slices.Index(b.tabs, own), " of compare")
	if err := b.file.SetSheetName(own.name, alias); err != nil {
		return nil, err
	}
	return s, s.readTexts(alias)
}

// readTexts fills in the rows that the markup has laid out, and drops those that stay blank.
func (s *sheet) readTexts(name string) error {
	reader, err := s.file.Rows(name)
	if err != nil {
		return err
	}
	for line, next := 1, 0; next < len(s.rows); line++ {
		if !reader.Next() {
			return fmt.Errorf("row %d cannot be read", line)
		}
		texts, err := reader.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return err
		}
		row := &s.rows[next]
		if row.Line == line {
			s.interpret(row, texts)
			next++
		}
		if row.Line != line || row.width() == 0 {
			s.blanks = append(s.blanks, line)
		}
	}
	s.rows = slices.DeleteFunc(s.rows, func(r Row) bool { return r.width() == 0 })
	return reader.Close()
}
