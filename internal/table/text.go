package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sampleRows decide the delimiter and the width.
const sampleRows = 200

func (t *Table) readText(content []byte) error {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), content)
	if nul := bytes.IndexByte(text, 0); err != nil || nul >= 0 {
		if nul >= 0 {
			text = text[:nul]
		}
		return fmt.Errorf("%s:%d: not UTF-8 text; save the file as CSV UTF-8", t.File, 1+bytes.Count(text, []byte("\n")))
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	delimiter := t.options.Delimiter
	if delimiter == 0 {
		delimiter = chooseDelimiter(text)
	}
	t.semicolons = delimiter == ';'
	rows, err := split(text, delimiter, -1)
	if err != nil {
		return fmt.Errorf("%s:%w", t.File, err)
	}
	return t.fill(rows)
}

// split returns up to limit rows. It allows stray quotes, as in 5" or
// after padding, but not one that swallows the lines after it.
func split(text []byte, delimiter rune, limit int) (rows []Row, err error) {
	reader := csv.NewReader(bytes.NewReader(unpadQuotes(text, delimiter)))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	for len(rows) != limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		for column, cell := range cells {
			if lines := strings.Split(cell, "\n"); len(lines) > 1 && len(rows) > 0 && strings.Count(lines[1], string(delimiter)) >= max(len(rows[len(rows)-1].Cells)-1, 1) {
				line, _ := reader.FieldPos(column)
				return rows, fmt.Errorf("%d: column %d: a quote opens here and takes in the next row; close it or remove it", line, column+1)
			}
		}
		line, _ := reader.FieldPos(0)
		rows = append(rows, trimmed(Row{Line: line, Cells: cells}))
	}
	return rows, nil
}

// unpadQuotes removes spaces between a closing quote and the end of its cell.
func unpadQuotes(text []byte, delimiter rune) []byte {
	if !bytes.Contains(text, []byte(`" `)) {
		return text
	}
	return regexp.MustCompile(`([^"]") +(`+regexp.QuoteMeta(string(delimiter))+`|\r?\n|$)`).ReplaceAll(text, []byte("$1$2"))
}

func trimmed(row Row) Row {
	for i, cell := range row.Cells {
		row.Cells[i] = strings.TrimSpace(cell)
	}
	return row
}

func blank(r Row) bool { return r.width() == 0 }

// chooseDelimiter takes the one that splits the most rows alike. A comma loses a tie,
// since it may be a decimal mark.
func chooseDelimiter(text []byte) rune {
	sample := func(delimiter rune) []Row {
		rows, _ := split(text[:min(len(text), 4<<20)], delimiter, sampleRows)
		return slices.DeleteFunc(rows, blank)
	}
	best, most := ',', 0
	for _, delimiter := range []rune{'\t', ';', '|', ',', ' '} {
		width, count := commonest(sample(delimiter), func(r Row) int { return len(r.Cells) })
		if width > 1 && count > most+most/10 && (delimiter != ' ' || most == 0) {
			best, most = delimiter, count
		}
	}
	if lines := sample(';'); best == ',' && len(lines) > 1 && oneColumnWithCommas(lines) {
		return ';'
	}
	return best
}

// oneColumnWithCommas recognises one name above numbers with decimal commas.
func oneColumnWithCommas(lines []Row) bool {
	hasComma := func(r Row) bool { return strings.Contains(r.Cells[0], ",") }
	return !hasComma(lines[0]) && slices.ContainsFunc(lines, hasComma) &&
		!slices.ContainsFunc(lines, func(r Row) bool { return hasComma(r) && spelling(r.Cells[0])&comma == 0 })
}

func commonest(rows []Row, measure func(Row) int) (value, count int) {
	counts := map[int]int{}
	for _, row := range rows[:min(len(rows), sampleRows)] {
		v := measure(row)
		if counts[v]++; counts[v] > count || counts[v] == count && v > value {
			value, count = v, counts[v]
		}
	}
	return value, count
}

// width leaves out empty cells at the end.
func (r Row) width() int {
	for i, cell := range slices.Backward(r.Cells) {
		if cell != "" {
			return i + 1
		}
	}
	return 0
}
