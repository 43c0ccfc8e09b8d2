package sheet

import (
	"fmt"
	"strconv"
	"strings"
)

// position has lines from 1 and columns from 0.
type position struct{ line, column int }

// area includes both corners.
type area struct{ from, to position }

func (p position) isOnGrid() bool {
	return 1 <= p.line && p.line <= sheetRows && 0 <= p.column && p.column < sheetColumns
}

// parsePosition reads a reference such as B7.
func parsePosition(reference string) (position, error) {
	rest := strings.ToUpper(strings.ReplaceAll(reference, "$", ""))
	number := 0
	for rest != "" && 'A' <= rest[0] && rest[0] <= 'Z' && number <= sheetColumns {
		number = 26*number + int(rest[0]-'A') + 1
		rest = rest[1:]
	}
	line, err := strconv.Atoi(rest)
	p := position{line, number - 1}
	if err != nil || !p.isOnGrid() {
		return p, fmt.Errorf("%.20q is not a cell of the grid", reference)
	}
	return p, nil
}

// parseArea reads a range such as B7:C9, or one cell.
func parseArea(reference string) (area, error) {
	first, last, isRange := strings.Cut(reference, ":")
	if !isRange {
		last = first
	}
	a, err := parsePosition(first)
	if err != nil {
		return area{}, err
	}
	b, err := parsePosition(last)
	from := position{min(a.line, b.line), min(a.column, b.column)}
	to := position{max(a.line, b.line), max(a.column, b.column)}
	return area{from, to}, err
}
