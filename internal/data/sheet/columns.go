package sheet

import (
	"encoding/csv"
	"errors"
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
	// A line break would end the list early, and in a name it stands for a space.
	reader := csv.NewReader(strings.NewReader(strings.ReplaceAll(list, "\n", " ")))
	reader.TrimLeadingSpace = true
	reader.LazyQuotes = true
	items, err := reader.Read()
	if err != nil {
		return nil, fmt.Errorf("name some columns of %s", t.File)
	}
	listed := make([]bool, len(t.Names))
	for _, item := range items {
		found, err := t.find(unquote(strings.TrimSpace(item)))
		if err != nil {
			return nil, err
		}
		for _, column := range found {
			if listed[column] {
				return nil, fmt.Errorf("column %s is listed twice", t.describe(column))
			}
			listed[column] = true
		}
		columns = append(columns, found...)
	}
	return columns, nil
}

func (t *Table) find(item string) ([]int, error) {
	named := t.named(item, func(a, b string) bool { return a == b })
	if named == nil {
		named = t.named(item, strings.EqualFold)
	}
	placed := t.placed(item)
	switch {
	case len(named) > 1:
		return nil, fmt.Errorf("columns %d and %d of %s are both named %q; use a number",
			named[0]+1, named[1]+1, t.File, item)
	case named != nil && placed != nil && !slices.Equal(named, placed):
		return nil, fmt.Errorf("%q is both a position and the name of column %d of %s; "+
			"write a position as a range, such as %[2]d-%[2]d", item, named[0]+1, t.File)
	case named != nil:
		return named, nil
	case placed != nil:
		return placed, nil
	case numberRange.MatchString(item):
		return nil, fmt.Errorf("%s has columns 1 to %d, so not %s", t.File, len(t.Names), item)
	}
	unknown := fmt.Sprintf("%s: %.600s", t.File, suggest.Unknown("column", item, t.Names).Error())
	garbled := slices.IndexFunc(t.Names, t.isGarbled)
	if garbled >= 0 {
		unknown = fmt.Sprintf("%s (the name of column %d %s)", unknown, garbled+1, t.misencoded())
	}
	return nil, errors.New(strings.ToValidUTF8(unknown, "?"))
}

func (t *Table) named(item string, equal func(a, b string) bool) (columns []int) {
	item = norm.NFC.String(item)
	for column, name := range t.Names {
		if equal(norm.NFC.String(name), item) {
			columns = append(columns, column)
		}
	}
	return columns
}

// placed returns nil unless the item is a number or a range within the table.
func (t *Table) placed(item string) (columns []int) {
	match := numberRange.FindStringSubmatch(item)
	if match == nil {
		return nil
	}
	first, _ := strconv.Atoi(match[1])
	last := first
	if match[2] != "" {
		last, _ = strconv.Atoi(match[2])
	}
	if first < 1 || last > len(t.Names) {
		return nil
	}
	for number := first; number <= last; number++ {
		columns = append(columns, number-1)
	}
	return columns
}
