package table

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/unshuffle/unshuffle/internal/suggest"
)

var numberRange = regexp.MustCompile(`^(\d+)(?: *- *(\d+))?$`)

// Columns finds a comma list of names, numbers from 1, and ranges such as 2-62. A name
// that holds a comma goes in double quotes.
func (t *Table) Columns(list string) (columns []int, err error) {
	reader := csv.NewReader(strings.NewReader(list))
	reader.TrimLeadingSpace, reader.LazyQuotes = true, true
	items, err := reader.Read()
	if err != nil {
		return nil, fmt.Errorf("name some columns of %s", t.File)
	}
	for _, item := range items {
		found, err := t.find(unquote(strings.TrimSpace(item)))
		if err != nil {
			return nil, err
		}
		for _, column := range found {
			if slices.Contains(columns, column) {
				return nil, fmt.Errorf("column %s is listed twice", t.describe(column))
			}
			columns = append(columns, column)
		}
	}
	return columns, nil
}

func (t *Table) find(item string) (columns []int, err error) {
	named := t.named(item, func(a, b string) bool { return a == b })
	if named == nil {
		named = t.named(item, strings.EqualFold)
	}
	match := numberRange.FindStringSubmatch(item)
	if match != nil {
		first, _ := strconv.Atoi(match[1])
		last := first
		if match[2] != "" {
			last, _ = strconv.Atoi(match[2])
		}
		for column := first; first >= 1 && column <= last && last <= len(t.Names); column++ {
			columns = append(columns, column-1)
		}
	}
	switch {
	case len(named) > 1:
		return nil, fmt.Errorf("columns %d and %d of %s are both named %q; use a number", named[0]+1, named[1]+1, t.File, item)
	case named != nil && columns != nil && !slices.Equal(named, columns):
		return nil, fmt.Errorf("%q is both a position and the name of column %d of %s; write a position as a range, such as %[2]d-%[2]d", item, named[0]+1, t.File)
	case named != nil:
		return named, nil
	case columns != nil:
		return columns, nil
	case match != nil:
		return nil, fmt.Errorf("%s has columns 1 to %d, so not %s", t.File, len(t.Names), item)
	default:
		return nil, fmt.Errorf("%s: %.600s", t.File, suggest.Unknown("column", item, t.Names).Error())
	}
}

func (t *Table) named(item string, equal func(a, b string) bool) (columns []int) {
	for column, name := range t.Names {
		if equal(norm.NFC.String(name), norm.NFC.String(item)) {
			columns = append(columns, column)
		}
	}
	return columns
}
