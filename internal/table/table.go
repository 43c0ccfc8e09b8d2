// Package table reads a CSV file, a workbook or a NumPy matrix as named columns.
package table

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// MaxBytes is the largest file, and the most that a workbook may unpack to.
const MaxBytes = 256 << 20

// Options settle what a file leaves open. The zero value settles nothing.
type Options struct {
	Delimiter rune
	// Decimal is '.' or ','.
	Decimal byte
	// Header is the line of the names, or NoHeader.
	Header  int
	Sheet   string
	Missing []string
}

// NoHeader makes the columns' numbers their names.
const NoHeader = -1

// Table has rows as long as Names.
type Table struct {
	File  string
	Names []string
	// Unnamed lists the columns that the header leaves empty, such as an index.
	Unnamed []int
	Rows    []Row
	// Notes say what was passed over or assumed.
	Notes []string

	options              Options
	semicolons, workbook bool
	blanks               []int // lines below the names whose cells are all empty
}

// Row is a line of a file.
type Row struct {
	Line  int
	Cells []string
	// shown, unless nil, is the cells as a workbook formats them.
	shown []string
}

// Read tells the kind of file by its extension. Any other is delimited text.
func Read(path string, options Options) (*Table, error) {
	content, err := readLimited(path)
	if err != nil {
		return nil, err
	}
	t := &Table{File: path, options: options}
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".npy":
		err = t.readArray(content)
	case extension == ".xlsx" || extension == ".xlsm":
		err = t.readWorkbook(content)
	case bytes.HasPrefix(content, []byte("PK\x03\x04")) || extension == ".xls" || extension == ".gz":
		err = fmt.Errorf("%s: not a kind of file that compare reads; save it as .csv, .xlsx or .npy", path)
	default:
		err = t.readText(content)
	}
	return t, err
}

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s: a data file may have at most %d MiB; keep only the columns that you need", path, MaxBytes>>20)
	if stat, err := file.Stat(); err == nil && stat.Size() > MaxBytes {
		return nil, tooLarge
	}
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if len(content) > MaxBytes {
		return nil, tooLarge
	}
	return content, err
}

// Errorf names a cell by file, line and column.
func (t *Table) Errorf(row, column int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: column %s: %.60q %s", t.File, t.Rows[row].Line, t.describe(column), t.Rows[row].Cells[column], fmt.Sprintf(format, args...))
}

func (t *Table) describe(column int) string {
	if number := fmt.Sprint(column + 1); t.Names[column] != number {
		return fmt.Sprintf("%s (%s)", number, t.Names[column])
	}
	return t.Names[column]
}

func (t *Table) notef(format string, args ...any) {
	t.Notes = append(t.Notes, t.File+": "+fmt.Sprintf(format, args...))
}

// Text is a cell as it was typed: a workbook's 007 or date is not its number.
func (t *Table) Text(row, column int) string {
	r := t.Rows[row]
	if column < len(r.shown) && !roundedNumber.MatchString(r.shown[column]) {
		return strings.TrimSpace(r.shown[column])
	}
	return r.Cells[column]
}
