package doc

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// Frame is a table for programs, as CSV and the packages' data frames have it.
type Frame struct {
	Names []string
	// Rows hold texts, numbers, booleans and Numerals. NaN and nil are missing values.
	Rows [][]any
}

// Numeral is a setting as it was written: usually a number, but perhaps a word, or empty.
type Numeral string

// NewFrame has no rows yet.
func NewFrame(names ...string) *Frame { return &Frame{Names: names} }

// Add appends a row.
func (f *Frame) Add(values ...any) { f.Rows = append(f.Rows, values) }

// WriteCSV writes the names and the rows.
func (f *Frame) WriteCSV(out io.Writer) error {
	w := csv.NewWriter(out) // It keeps its first error for the end.
	_ = w.Write(Fields(f.Names))
	for _, row := range f.Rows {
		_ = w.Write(Fields(row))
	}
	w.Flush()
	return w.Error()
}

// Fields spells values for CSV. A number reads back the same, and a spreadsheet runs no text as a formula.
func Fields[T any](values []T) []string {
	fields := make([]string, len(values))
	for i, value := range values {
		switch v := any(value).(type) {
		case nil:
		case string:
			fields[i] = inert(v)
		case Numeral:
			fields[i] = string(v)
			if _, err := strconv.ParseFloat(string(v), 64); err != nil {
				fields[i] = inert(string(v))
			}
		case float64:
			if !math.IsNaN(v) {
				fields[i] = strconv.FormatFloat(v, 'g', -1, 64)
			}
		default:
			fields[i] = fmt.Sprint(v)
		}
	}
	return fields
}

func inert(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
