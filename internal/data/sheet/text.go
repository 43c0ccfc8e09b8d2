package sheet

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sampleBytes bounds the text in which a delimiter is tried.
const sampleBytes = 4 << 20

func (t *Table) readText(text string) error {
	if strings.HasPrefix(text, "PK\x03\x04") { // This starts a zip file.
		return fmt.Errorf("%s: %w", t.File, errOtherKind)
	}
	if before, _, ok := strings.Cut(text, "\x00"); ok {
		return fmt.Errorf("%s:%d: a zero byte is not UTF-8 text; save the file as CSV UTF-8, "+
			"or give --encoding, such as utf-16le", t.File, 1+strings.Count(before, "\n"))
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	delimiter := t.options.Delimiter
	if delimiter == 0 {
		delimiter = chooseDelimiter(text)
	}
	t.semicolons = delimiter == ';'
	rows, err := t.split(text, delimiter)
	if err != nil {
		return fmt.Errorf("%s:%w", t.File, err)
	}
	return t.fill(rows)
}

// decoded follows a byte-order mark, or else the encoding. With neither, the bytes stay as they are.
func decoded(source io.Reader, from encoding.Encoding) io.Reader {
	if from == nil {
		from = encoding.Nop
	}
	return transform.NewReader(source, unicode.BOMOverride(from.NewDecoder()))
}

// split keeps the rows that have values, and lists the others in t.blanks.
func (t *Table) split(text string, delimiter rune) ([]Row, error) {
	if err := checkWidth(text, delimiter); err != nil {
		return nil, err
	}
	all := splitRows(withStandardQuotes(text, delimiter), delimiter)
	size, err := checkSize(all)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, 0, size)
	for row, err := range all {
		if err != nil {
			return nil, err
		}
		if row.width() == 0 {
			t.blanks = append(t.blanks, row.Line)
		} else {
			rows = append(rows, row.clone())
		}
	}
	return rows, nil
}

// checkWidth goes before encoding/csv, which stores every cell of a line however many there are.
func checkWidth(text string, delimiter rune) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) >= maxColumns && strings.Count(line, string(delimiter)) >= maxColumns {
			return fmt.Errorf("%d: %w", number, errTooWide)
		}
	}
	return nil
}

// checkSize counts the rows with values. It stores nothing, so a file past a limit costs little.
func checkSize(all iter.Seq2[Row, error]) (rows int, err error) {
	var cells, padded, blanks int
	for row, err := range all {
		if err != nil {
			return 0, err
		}
		cells += row.width()
		padded += rowLength(row)
		if row.width() == 0 {
			blanks++
		} else {
			rows++
		}
		if cells > maxCells+maxColumns || padded > maxPaddedCells { // The names are not among the cells.
			return 0, fmt.Errorf("%d: %w", row.Line, errTooManyCells)
		}
		if blanks > maxBlankRows {
			return 0, fmt.Errorf("%d: %w", row.Line, errTooBlank)
		}
	}
	return rows, nil
}

// chooseDelimiter takes the one that splits the most rows alike. A comma loses a tie,
// since it may be a decimal mark.
func chooseDelimiter(text string) rune {
	text = text[:min(len(text), sampleBytes)]
	// Twice the sample leaves room for blank lines, and for cells of several.
	lines := strings.SplitAfterN(text, "\n", 2*sampleRows+1)
	text = strings.Join(lines[:min(len(lines), 2*sampleRows)], "")
	best := ','
	most := 0
	for _, delimiter := range "\t;|, " {
		length, alike := commonest(firstRows(text, delimiter), rowLength)
		if length > 1 && alike > most+most/10 && (delimiter != ' ' || most == 0) {
			best = delimiter
			most = alike
		}
	}
	if best == ',' && oneColumnWithCommas(firstRows(text, ';')) {
		return ';'
	}
	return best
}

func firstRows(text string, delimiter rune) (rows []Row) {
	for row, err := range splitRows(withStandardQuotes(text, delimiter), delimiter) {
		if err != nil || len(rows) == sampleRows {
			break
		}
		if row.width() > 0 {
			rows = append(rows, row.clone())
		}
	}
	return rows
}

// oneColumnWithCommas recognises one name above numbers with decimal commas.
func oneColumnWithCommas(lines []Row) bool {
	hasComma := func(r Row) bool { return strings.Contains(r.cell(0), ",") }
	hasOtherComma := func(r Row) bool { return hasComma(r) && spelling(r.cell(0))&comma == 0 }
	return slices.IndexFunc(lines, hasComma) > 0 && !slices.ContainsFunc(lines, hasOtherComma)
}
