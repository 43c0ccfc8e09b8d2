package sheet

import (
	"fmt"
	"slices"
	"strings"
)

// splitter cuts delimited text into rows. Unlike encoding/csv, it knows R's \" and padding after a
// quote, stops at a limit within a line, and shares the text's memory.
type splitter struct {
	rest, delimiter string
	// backslashes says that a quote within quotes is written \", not "".
	backslashes bool

	row  Row // The next call reuses its cells.
	err  error
	line int
	// strays counts the quotes that neither open nor close a cell, as in 5".
	strays int
}

// newSplitter takes the way of writing quotes that leaves fewer of them unexplained.
func newSplitter(text, delimiter string) splitter {
	doubled := splitter{rest: text, delimiter: delimiter, line: 1}
	escaped := doubled
	escaped.backslashes = true
	_, after, found := strings.Cut(text, `\"`)
	unread := max(0, len(after)-sampleBytes)
	if found && flaws(escaped, unread) < flaws(doubled, unread) {
		return escaped
	}
	return doubled
}

// flaws stops when that many bytes are left. An error outweighs any strays, and more so if it is early.
func flaws(s splitter, unread int) int {
	cells := 0
	for cells <= maxPaddedCells && len(s.rest) > unread && s.next() {
		cells += int(s.row.length)
	}
	if s.err != nil {
		return MaxBytes + len(s.rest)
	}
	return s.strays
}

// take returns a row that later calls leave alone.
func (s *splitter) take() Row {
	row := s.row
	row.cells = slices.Clone(row.cells)
	return row
}

// next reads a row, and reports false at the end or on an error.
func (s *splitter) next() bool {
	start := strings.TrimLeft(s.rest, "\r\n")
	s.line += strings.Count(s.rest[:len(s.rest)-len(start)], "\n")
	s.rest = start
	if s.rest == "" {
		return false
	}
	above := int(s.row.length)
	s.row = Row{Line: s.line, cells: s.row.cells[:0]}
	for more := true; more; {
		if len(s.row.cells) == maxColumns {
			s.err = fmt.Errorf("%d: %w", s.row.Line, errTooWide)
			return false
		}
		s.rest = s.skipPadding(s.rest)
		if !strings.HasPrefix(s.rest, `"`) {
			s.row.cells = append(s.row.cells, s.plainCell())
		} else if !s.addQuotedCell(start, above) {
			s.err = fmt.Errorf("%d: column %d: a quote opens here and takes in the next row; close it or remove it",
				s.line, len(s.row.cells)+1)
			return false
		}
		s.rest, more = strings.CutPrefix(s.rest, s.delimiter)
	}
	s.rest = strings.TrimPrefix(s.rest, "\n")
	s.line++
	s.row.length = int32(len(s.row.cells))
	s.row.cells = trimEmpty(s.row.cells)
	return true
}

// skipPadding also makes a run of spaces one delimiter.
func (s *splitter) skipPadding(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\r' || text[0] == '\t' && s.delimiter != "\t") {
		text = text[1:]
	}
	return text
}

func (s *splitter) plainCell() string {
	end := 0
	for ; end < len(s.rest) && s.rest[end] != '\n'; end++ {
		if s.rest[end] == s.delimiter[0] && strings.HasPrefix(s.rest[end:], s.delimiter) {
			break
		}
		if s.rest[end] == '"' {
			s.strays++
		}
	}
	cell := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.TrimSpace(cell)
}

// addQuotedCell reports false for a cell that runs on by accident. The row's text begins at
// start, and the row above has that many cells.
func (s *splitter) addQuotedCell(start string, above int) bool {
	strays := s.strays
	cell, rest := s.cutQuoted(s.rest[1:])
	if len(cell) > maxTextBytes {
		return false
	}
	breaks := strings.Count(cell, "\n")
	if breaks > 0 && (s.strays > strays || s.line == s.row.Line && s.startsWithTwoRecords(start, above)) {
		return false
	}
	s.rest = rest
	s.line += breaks
	s.row.quoted = s.row.quoted || len(s.row.cells) == 0
	cell = strings.ReplaceAll(cell, s.innerQuote(), `"`)
	cell = strings.ReplaceAll(cell, "\r\n", "\n")
	s.row.cells = append(s.row.cells, strings.TrimSpace(cell))
	return true
}

func (s *splitter) innerQuote() string {
	if s.backslashes {
		return `\"`
	}
	return `""`
}

// cutQuoted cuts at the first quote that ends a cell.
func (s *splitter) cutQuoted(text string) (cell, rest string) {
	inner := s.innerQuote()
	for i := 0; i < min(len(text), maxTextBytes); i++ {
		if text[i] == inner[0] && strings.HasPrefix(text[i:], inner) {
			i++
			continue
		}
		if text[i] != '"' {
			continue
		}
		rest = text[i+1:]
		if !strings.HasPrefix(rest, s.delimiter) {
			rest = s.skipPadding(rest)
		}
		if rest == "" || rest[0] == '\n' || strings.HasPrefix(rest, s.delimiter) {
			return text[:i], rest
		}
		s.strays++
	}
	s.strays++
	return strings.TrimSpace(text), ""
}

// startsWithTwoRecords tells two lone quotes, such as ditto marks, from a cell of several lines:
// with quotes ignored, both lines are full rows, and have a number in the same column.
func (s *splitter) startsWithTwoRecords(text string, length int) bool {
	first, text, _ := strings.Cut(text, "\n")
	second, _, _ := strings.Cut(text, "\n")
	upper := strings.SplitN(first, s.delimiter, length+1)
	lower := strings.SplitN(second, s.delimiter, length+1)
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
