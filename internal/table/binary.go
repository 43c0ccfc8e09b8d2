package table

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/sbinet/npyio/npy"
	"github.com/xuri/excelize/v2"

	"github.com/unshuffle/unshuffle/internal/suggest"
)

// unsaved stands for a formula that was never computed.
const unsaved = "=…"

// roundedNumber is how a workbook shows a long ID.
var roundedNumber = regexp.MustCompile(`^[\d.]+E\+\d+$`)

func (t *Table) readWorkbook(content []byte) error {
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return fmt.Errorf("%s: not a workbook that unpacks to %d MiB or less: %w", t.File, MaxBytes>>20, err)
	}
	defer book.Close()
	sheets := book.GetSheetList()
	if name := t.options.Sheet; name != "" {
		i := slices.IndexFunc(sheets, func(own string) bool { return strings.EqualFold(own, name) })
		if i < 0 {
			return fmt.Errorf("%s: %w", t.File, suggest.Unknown("--sheet", name, sheets))
		}
		sheets = sheets[i : i+1]
	}
	var rows []Row
	var used []string
	for _, sheet := range sheets {
		own, err := sheetRows(book, sheet)
		if err != nil {
			return fmt.Errorf("%s: sheet %s: %w", t.File, sheet, err)
		}
		if slices.ContainsFunc(own, func(r Row) bool { return !blank(r) }) {
			rows, used = own, append(used, sheet)
		}
	}
	if len(used) > 1 {
		return fmt.Errorf("%s has the sheets %s; name one with --sheet", t.File, strings.Join(used, ", "))
	}
	t.options.Decimal = 0 // numbers are stored with a point, whatever the language
	t.workbook = true
	return t.fill(rows)
}

func sheetRows(book *excelize.File, sheet string) (rows []Row, err error) {
	stored, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	shown, err := book.GetRows(sheet)
	for i, cells := range stored {
		row := Row{Line: i + 1, Cells: cells}
		if i < len(shown) {
			row.shown = shown[i]
		}
		for column, cell := range cells {
			if cell == "" && i > 0 {
				name, _ := excelize.CoordinatesToCellName(column+1, i+1)
				if kind, _ := book.GetCellType(sheet, name); kind != excelize.CellTypeFormula { // which has saved the empty text
					if formula, _ := book.GetCellFormula(sheet, name); formula != "" {
						cells[column] = unsaved
					}
				}
			}
		}
		rows = append(rows, trimmed(row))
	}
	return rows, err
}

func (t *Table) readArray(content []byte) (err error) {
	defer func() { // npyio panics on some damaged headers
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%s: not a NumPy array: %v", t.File, problem)
		}
	}()
	rest := bytes.NewReader(content)
	reader, err := npy.NewReader(rest)
	if err != nil {
		return fmt.Errorf("%s: not a NumPy array: %w", t.File, err)
	}
	description := reader.Header.Descr
	shape, element := append(slices.Clone(description.Shape), 1), npy.TypeFrom(description.Type)
	if len(shape) < 2 || len(shape) > 3 || slices.Min(shape) < 1 || element == nil || element.Kind() < reflect.Int || element.Kind() > reflect.Float64 {
		return fmt.Errorf("%s: the array has shape %v and type %s; save a matrix or a vector of floats, as with astype(float)", t.File, description.Shape, description.Type)
	}
	rows, cols := shape[0], shape[1]
	if float64(rows)*float64(cols) > maxCells {
		return t.tooManyCells()
	}
	values := reflect.New(reflect.SliceOf(element))
	if rows*cols*int(element.Size()) > rest.Len() || reader.Read(values.Interface()) != nil {
		return fmt.Errorf("%s: the array is cut short", t.File)
	}
	t.Names, t.options.Decimal = numbered(cols), '.'
	for i := range rows {
		cells := make([]string, cols)
		for j := range cells {
			at := i*cols + j
			if description.Fortran {
				at = j*rows + i
			}
			cells[j] = fmt.Sprint(values.Elem().Index(at).Convert(reflect.TypeFor[float64]()).Float())
		}
		t.Rows = append(t.Rows, Row{Line: i + 1, Cells: cells})
	}
	return nil
}
