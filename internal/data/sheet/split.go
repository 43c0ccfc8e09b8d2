package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// splitRows yields the rows of delimited text, blank ones too, and ends at an error. A row's cells last
// until the next is read.
func splitRows(text string, delimiter rune) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		reader := newReader(text, delimiter)
		// A lone quote is common in a cell, as in 5".
		reader.LazyQuotes = true
		var row Row
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil {
				written := strings.Trim(text[start:reader.InputOffset()], " \r\n")
				err = checkQuotes(reader, cells, written, rowLength(row))
				row = newRow(reader, cells, written)
			}
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func newReader(text string, delimiter rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	// This makes a run of spaces one delimiter. It would do so to a run of tabs, which is empty cells.
	reader.TrimLeadingSpace = delimiter != '\t'
	return reader
}

func newRow(reader *csv.Reader, cells []string, written string) Row {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	line, _ := reader.FieldPos(0)
	return Row{Line: line, cells: trimEmpty(cells), length: int32(len(cells)), quoted: strings.HasPrefix(written, `"`)}
}

// checkQuotes refuses a record that runs over several lines by accident, which encoding/csv would take
// for one long cell. The row above has that many cells.
func checkQuotes(reader *csv.Reader, cells []string, written string, above int) error {
	if !strings.Contains(written, "\n") {
		return nil
	}
	if wellQuoted(written, reader.Comma) == len(written) && !startsWithTwoRecords(written, reader.Comma, above) {
		return nil
	}
	column := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "\n") })
	line, _ := reader.FieldPos(0)
	return fmt.Errorf("%d: column %d: a quote opens here and takes in the next row; close it or remove it",
		line, column+1)
}

// startsWithTwoRecords tells two lone quotes, such as ditto marks, from a cell of several lines:
// with quotes ignored, both lines are full rows, and have a number in the same column.
func startsWithTwoRecords(text string, delimiter rune, length int) bool {
	lines := strings.SplitN(text, "\n", 3)
	upper := strings.SplitN(lines[0], string(delimiter), length+1)
	lower := strings.SplitN(lines[1], string(delimiter), length+1)
	if min(len(upper), len(lower)) < length {
		return false
	}
	for i := range length {
		if isNumber(strings.TrimSpace(upper[i])) && isNumber(strings.TrimSpace(lower[i])) {
			return true
		}
	}
	return false
}

// wellQuoted is the length of the text's first records that follow RFC 4180.
func wellQuoted(text string, delimiter rune) int {
	reader := newReader(text, delimiter)
	for {
		length := int(reader.InputOffset())
		_, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return len(text)
		}
		if err != nil {
			return length
		}
	}
}

// withStandardQuotes rewrites two habits that encoding/csv misreads: R's \" for a quote within quotes,
// and padding around a quoted cell. Text that follows the standard is left alone.
func withStandardQuotes(text string, delimiter rune) string {
	if !strings.Contains(text, `"`) {
		return text
	}
	asWritten := wellQuoted(text, delimiter)
	if asWritten == len(text) {
		return text
	}
	doubled := strings.ReplaceAll(text, `\"`, `""`)
	if wellQuoted(doubled, delimiter) > asWritten {
		text = doubled
	}
	padding := "[" + strings.ReplaceAll(" \t\r", string(delimiter), "") + "]*"
	edge := regexp.QuoteMeta(string(delimiter))
	padded := regexp.MustCompile(padding + `("(?:[^"\n]|"")*")` + padding + `(` + edge + `|\n|$)`)
	return padded.ReplaceAllString(text, "$1$2")
}
