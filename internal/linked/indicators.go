package linked

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/unshuffle/unshuffle/internal/table"
)

const maxLevels = 100

// quantity is a number with a unit or a currency, a date or a time.
var quantity = regexp.MustCompile(`^[^\pL\d]*\d[^\pL]*(\s\pL{1,3})?$`)

// indicators has a column for each level of a text column but the first, in the order of
// the alphabet. Letter case does not make a level.
func (d *Data) indicators(t *table.Table, index int, declared bool) ([]column, error) {
	keys, spellings, merged := make([]string, len(d.Used)), map[string]string{}, false
	for i, row := range d.Used {
		text := norm.NFC.String(strings.Join(strings.Fields(t.Text(row, index)), " "))
		keys[i] = strings.ToLower(text)
		if seen, ok := spellings[keys[i]]; !ok {
			if spellings[keys[i]] = text; len(spellings) > maxLevels {
				return nil, t.Errorf(row, index, "makes over %d different texts; a predictor is numbers, or a few categories", maxLevels)
			}
		} else if seen != text {
			spellings[keys[i]], merged = min(seen, text), true
		}
	}
	levels := slices.Sorted(maps.Keys(spellings))
	if !declared && !slices.ContainsFunc(levels, func(level string) bool { return !quantity.MatchString(level) }) {
		return nil, t.Errorf(d.Used[0], index, "is not a plain number; write dates and units as plain numbers, or give --text if the column holds categories")
	}
	name := t.Names[index]
	if len(levels) == 1 {
		return []column{{name, slices.Repeat([]float64{1}, len(keys))}}, nil
	}
	if d.notef("%s is text: its %d levels are measured from %s", name, len(levels), spellings[levels[0]]); merged {
		d.notef("%s has levels that differ only in letter case, which count as one", name)
	}
	var columns []column
	for _, level := range levels[1:] {
		values := make([]float64, len(keys))
		for i, key := range keys {
			if key == level {
				values[i] = 1
			}
		}
		columns = append(columns, column{name + "=" + spellings[level], values})
	}
	return columns, nil
}
