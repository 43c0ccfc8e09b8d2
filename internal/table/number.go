package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// form is the set of decimal marks under which a cell is a number.
type form uint8

const (
	word   form = 0
	point  form = 1
	comma  form = 2
	either      = point | comma
)

func numberPattern(mark, group string) *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?((\d+|[1-9]\d{0,2}([` + group + ` '’]\d{3})+)(` + mark + `\d*)?|` + mark + `\d+)([eE][-+]?\d+)?$`)
}

var (
	pointNumber, commaNumber = numberPattern(`\.`, ","), numberPattern(",", ".")
	plainSigns               = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ")
	missingWords             = []string{"", ".", "na", "n/a", "nan", "null", "#n/a", "<na>"}
)

func spelling(cell string) (f form) {
	whole, fraction, marked := strings.Cut(strings.TrimPrefix(cell, "-"), ".")
	if whole != "" && strings.Trim(whole, "0123456789")+strings.Trim(fraction, "0123456789") == "" && len(fraction) != 3 { // most cells
		if marked {
			return point
		}
		return either
	}
	if cell = plainSigns.Replace(cell); pointNumber.MatchString(cell) {
		f |= point
	}
	if commaNumber.MatchString(cell) {
		f |= comma
	}
	return f
}

// Missing reports whether a cell has no value.
func (t *Table) Missing(row, column int) bool {
	is := func(word string) bool { return strings.EqualFold(word, t.Rows[row].Cells[column]) }
	return slices.ContainsFunc(missingWords, is) || slices.ContainsFunc(t.options.Missing, is)
}

// HasNumbers reports whether any cell of the column is a number.
func (t *Table) HasNumbers(column int) bool {
	for i, row := range t.Rows {
		if spelling(row.Cells[column]) != word && !t.Missing(i, column) || row.Cells[column] == unsaved {
			return true
		}
	}
	return false
}

// Numbers reads columns, with NaN where a value is missing. The advice ends the message
// about a word.
func (t *Table) Numbers(columns []int, advice func(column int) string) ([][]float64, error) {
	mark, sure := t.decimalMark(columns)
	other, strip := ",", strings.NewReplacer(",", "", " ", "", "'", "", "’", "")
	if mark == comma {
		other, strip = ".", strings.NewReplacer(".", "", ",", ".", " ", "", "'", "", "’", "")
	}
	numbers := make([][]float64, len(columns))
	for k := range numbers {
		numbers[k] = make([]float64, len(t.Rows))
	}
	for i, row := range t.Rows {
		for k, column := range columns {
			cell := row.Cells[column]
			switch f := spelling(cell); {
			case t.Missing(i, column):
				numbers[k][i] = math.NaN()
				continue
			case cell == unsaved:
				return nil, t.Errorf(i, column, "is a formula without a saved value; open the workbook in a spreadsheet and save it")
			case f == word:
				return nil, t.Errorf(i, column, "is not a number; mend it, or give --missing if it means no value%s", advice(column))
			case f&mark == 0:
				return nil, t.Errorf(i, column, "has another decimal mark than the rest, or than --decimal says; use one throughout")
			case f == either && t.options.Decimal == 0 && (strings.Contains(cell, other) || !sure && strings.ContainsAny(cell, ".,")):
				return nil, t.Errorf(i, column, "could have decimals or thousands; give --decimal point or --decimal comma")
			}
			v, err := strconv.ParseFloat(cell, 64)
			if err != nil || mark == comma {
				v, err = strconv.ParseFloat(strip.Replace(plainSigns.Replace(cell)), 64)
			}
			if numbers[k][i] = v; err != nil || math.Abs(v) > 1e100 {
				return nil, t.Errorf(i, column, "is beyond the limit of 1e100")
			}
		}
	}
	return numbers, nil
}

// decimalMark goes by the cells that allow only one. With none, semicolons leave it in doubt.
func (t *Table) decimalMark(columns []int) (mark form, sure bool) {
	if t.options.Decimal != 0 {
		return map[byte]form{'.': point, ',': comma}[t.options.Decimal], true
	}
	var votes [either + 1]int
	for _, row := range t.Rows {
		for _, column := range columns {
			votes[spelling(row.Cells[column])]++
		}
	}
	if votes[comma] > votes[point] {
		return comma, true
	}
	return point, votes[point] > 0 || !t.semicolons
}
