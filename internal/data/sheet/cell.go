package sheet

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

const (
	// daysTo1904 is day 0 of a workbook that counts from 1904, in the usual count from 1900.
	daysTo1904 = 1462
	// daysTo1970 is day 0 of Unix time in that count.
	daysTo1970 = 25569
	// march1900 follows the 29 February that spreadsheets count although it never was.
	march1900     = 61
	secondsPerDay = 24 * 60 * 60
)

// traits tells what a cell holds. It is 0 for a cell that has only a style.
func (b *workbook) traits(cell markupCell, isFormula bool) (trait, error) {
	value := ""
	if cell.Value != nil {
		value = strings.TrimSpace(*cell.Value)
	}
	isEmpty := value == "" && cell.Inline == nil
	// Only a formula that gives text may give nothing.
	givesText := cell.Value != nil && cell.Kind == "str"
	switch {
	case isEmpty && !isFormula:
		return 0, nil
	case isEmpty && !givesText:
		return unsaved, nil
	}
	traits := cmp.Or(cellKinds[cell.Kind], textual)
	if isFormula {
		traits |= computed
	}
	if cell.Kind == "s" {
		return traits, b.spendString(value)
	}
	return traits, nil
}

// cellKinds are the values of a cell's t attribute that mean no text (ECMA-376 part 1, 18.18.11).
var cellKinds = map[string]trait{"": numeric, "n": numeric, "d": numeric | isoDate, "b": boolean, "e": failed}

// interpret gives a row its texts. That of a date is its number of days, and that of a boolean is 0 or 1.
func (b *workbook) interpret(row *Row, texts []string) {
	copy(row.cells, texts)
	for column, m := range row.marks {
		text := strings.TrimSpace(row.cells[column])
		switch {
		case m.has(unsaved):
			text = unsavedText
		case m.has(boolean):
			text = bitText(text == "1" || text == "true")
		case m.has(isoDate):
			text = daysOfISO(text)
		case m.has(numeric) && b.from1904 && b.format(m.style).isDate:
			text = daysOf1904(text)
		}
		row.cells[column] = text
	}
	*row = row.before(row.width())
}

func bitText(isSet bool) string {
	if isSet {
		return "1"
	}
	return "0"
}

func daysOf1904(text string) string {
	days, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(days+daysTo1904, 'g', -1, 64)
}

// daysOfISO returns the text itself if it is no date or time, to be refused if its column is used.
func daysOfISO(text string) string {
	local := strings.TrimPrefix(strings.TrimSuffix(text, "Z"), "T")
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04", time.TimeOnly} {
		moment, err := time.Parse(layout, local)
		if err != nil {
			continue
		}
		midnight := moment.Truncate(secondsPerDay * time.Second)
		day := midnight.Unix()/secondsPerDay + daysTo1970
		if layout == time.TimeOnly {
			day = 0
		} else if day > 1 && day < march1900 {
			day--
		}
		return strconv.FormatFloat(float64(day)+moment.Sub(midnight).Seconds()/secondsPerDay, 'f', -1, 64)
	}
	return text
}
