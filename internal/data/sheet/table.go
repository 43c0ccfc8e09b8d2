// Package sheet reads delimited text, a workbook, a Parquet file or a NumPy matrix as named columns.
//
// Start at Read. A library yields each format's rows of text: encoding/csv in split.go, excelize in
// sheet.go, parquet-go in parquet.go and npyio in array.go.
// In those rows header.go finds the names and body.go the records.
// What a cell holds is judged only when its column is asked for, by Use, Numbers
// and Texts, so that the other columns need not be clean.
package sheet

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
)

// Options settle what a file leaves open. The zero value settles nothing.
type Options struct {
	Delimiter rune
	// Decimal is '.' or ','.
	Decimal byte
	// Header is the line of the names, or NoHeader.
	Header int
	Sheet  string
	// Missing adds words that mean no value. Keep lists words that are categories all the same.
	Missing, Keep []string
	// Encoding is that of text without a byte-order mark. Nil means UTF-8.
	Encoding encoding.Encoding
	// SavedFormulas accepts the saved values of a workbook that asks to be recalculated.
	SavedFormulas bool
}

// NoHeader makes the columns' numbers their names.
const NoHeader = -1

var errOtherKind = errors.New("not a kind of file that compare reads; save it as .csv, .xlsx, .parquet or .npy")

// Table is the records of a file, under their names.
type Table struct {
	File  string
	Names []string
	// Unnamed lists the columns that the header leaves empty, such as an index.
	Unnamed []int
	Rows    []Row
	// Notes say what was passed over or assumed. Use and Texts add to them.
	Notes []string

	options    Options
	semicolons bool
	sheet      *sheet // It is nil unless the file is a workbook.
	blanks     []int  // These lines, below the names, have only empty cells.
	categories map[int]bool
}

// Read tells the kind of file by its extension. Any other is delimited text.
func Read(path string, options Options) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stat, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if stat.Size() > MaxBytes {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return parse(path, file, int(stat.Size()), options)
}

// parse takes the size only as a hint, since a pipe has none.
func parse(path string, source io.Reader, size int, options Options) (*Table, error) {
	t := &Table{File: path, options: options, categories: map[int]bool{}}
	extension := strings.ToLower(filepath.Ext(path))
	buffered := bufio.NewReader(source)
	start, _ := buffered.Peek(signatureBytes) // A file may be shorter.
	if err := checkNotForeign(string(start)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	source = buffered
	read := t.readText
	switch extension {
	case ".xls", ".gz":
		return nil, fmt.Errorf("%s: %w", path, errOtherKind)
	case ".npy":
		read = t.readArray
	case ".parquet", ".pq":
		read = t.readParquet
	case ".xlsx", ".xlsm":
		read = t.readWorkbook
	default:
		source = decoded(source, options.Encoding)
	}
	content, err := readLimited(source, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, read(content)
}

func readLimited(source io.Reader, size int) (string, error) {
	var content strings.Builder
	content.Grow(size)
	_, err := io.Copy(&content, io.LimitReader(source, MaxBytes+1))
	if content.Len() > MaxBytes {
		return "", errTooLarge
	}
	return content.String(), err
}

// Errorf names a cell by file, line and column.
func (t *Table) Errorf(row, column int, format string, args ...any) error {
	r := t.Rows[row]
	cause := fmt.Sprintf(format, args...)
	return fmt.Errorf("%s:%d: column %s: %.60q %s", t.File, r.Line, t.describe(column), r.cell(column), cause)
}

func (t *Table) describe(column int) string {
	number := strconv.Itoa(column + 1)
	if t.Names[column] == number {
		return number
	}
	return fmt.Sprintf("%s (%.60s)", number, strings.ToValidUTF8(t.Names[column], "?"))
}

func (t *Table) notef(format string, args ...any) {
	t.Notes = append(t.Notes, t.File+": "+fmt.Sprintf(format, args...))
}
