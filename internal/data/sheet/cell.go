package sheet

import (
	"fmt"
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

// storedCell is a c element of a worksheet (ECMA-376 part 1, 18.3.1.4).
type storedCell struct {
	kind, value         string
	style               int32
	isFormula, hasValue bool
}

// interpret returns a cell's text. That of a date is its number of days, and that of a boolean is 0 or 1.
func (b *workbook) interpret(c storedCell) (text string, traits trait, err error) {
	text = strings.TrimSpace(c.value)
	if c.isFormula {
		traits = computed
		// Only a formula that gives text may give nothing.
		givesText := c.hasValue && (c.kind == "str" || c.kind == "inlineStr")
		if text == "" && !givesText {
			return unsavedText, unsaved, nil
		}
	}
	if text == "" {
		return "", traits, nil
	}
	switch c.kind {
	case "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(b.texts) {
			return "", 0, fmt.Errorf("there is no shared string %.20q", text)
		}
		return b.texts[index], traits, nil
	case "inlineStr":
		return text, traits, nil
	case "str":
		return cleanText(text), traits, nil
	case "e":
		return text, traits | failed, nil
	case "b":
		if text == "1" || text == "true" {
			return "1", traits | boolean, nil
		}
		return "0", traits | boolean, nil
	case "d":
		return daysOfISO(text), traits | numeric, nil
	}
	if b.from1904 && b.format(c.style).isDate {
		text = daysOf1904(text)
	}
	return text, traits | numeric, nil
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
