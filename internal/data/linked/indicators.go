package linked

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/unshuffle/unshuffle/internal/data/sheet"
)

const (
	maxLevels = 500
	// maxLevelBytes is more than a spreadsheet's cell can hold.
	maxLevelBytes = 1 << 17
)

// quantity is a number with a unit or a currency, a date or a time.
var quantity = regexp.MustCompile(`^[^\pL\d]*\d[^\pL]*(\s\pL{1,3})?$`)

// levels is a text column over the rows in use. Letter case and full-width letters do not make a level.
type levels struct {
	// keys has each row's level in lower case, and spellings leads from a key to its name.
	keys      []string
	spellings map[string]string
	mixedCase bool
}

// indicators has a column for each level of a text column but the first, in the order of the alphabet.
func (d *Data) indicators(t *sheet.Table, index int, declared bool) ([]column, error) {
	found, err := d.findLevels(t, index, maxLevels)
	if err != nil {
		return nil, err
	}
	sorted := slices.Sorted(maps.Keys(found.spellings))
	if !declared && !slices.ContainsFunc(sorted, func(key string) bool { return !quantity.MatchString(key) }) {
		return nil, t.Errorf(d.Used[0], index, "is not a plain number; write dates and units as plain numbers, "+
			"or give --text if the column holds categories")
	}
	name := t.Names[index]
	if len(sorted) == 1 {
		return []column{{name: name, values: slices.Repeat([]float64{1}, len(d.Used))}}, nil
	}
	d.notef("%s is text: its %d levels are measured from %s", name, len(sorted), found.spellings[sorted[0]])
	if found.mixedCase {
		d.notef("%s has levels that differ only in letter case, which count as one", name)
	}
	for _, level := range sorted {
		if stopped, ok := found.spellings[level+"."]; ok {
			d.notef("%s has both %q and %q, which count as two levels", name, found.spellings[level], stopped)
		}
	}
	var columns []column
	for _, level := range sorted[1:] {
		values := make([]float64, len(d.Used))
		for i, key := range found.keys {
			if key == level {
				values[i] = 1
			}
		}
		columns = append(columns, column{name: name + "=" + found.spellings[level], values: values})
	}
	return columns, nil
}

func (d *Data) findLevels(t *sheet.Table, index, most int) (levels, error) {
	found := levels{keys: make([]string, len(d.Used)), spellings: map[string]string{}}
	texts := t.Texts(index)
	keyOf := map[string]string{}
	for i, row := range d.Used {
		text := texts[row]
		if _, ok := keyOf[text]; !ok {
			if err := t.CheckValue(row, index); err != nil {
				return found, err
			}
			if len(text) > maxLevelBytes {
				return found, t.Errorf(row, index, "is too long for a category; shorten it, or leave the column out")
			}
			keyOf[text] = found.add(text)
		}
		if len(found.spellings) > most {
			return found, t.Errorf(row, index,
				"makes over %d different texts; a predictor is numbers, or a few categories", most)
		}
		found.keys[i] = keyOf[text]
	}
	return found, nil
}

// add returns the key of a text.
func (l *levels) add(text string) string {
	text = norm.NFC.String(strings.Join(strings.Fields(text), " "))
	key := strings.ToLower(width.Fold.String(text))
	if seen, ok := l.spellings[key]; ok && seen != text {
		text = min(seen, text)
		l.mixedCase = true
	}
	l.spellings[key] = text
	return key
}
