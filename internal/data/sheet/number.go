package sheet

import (
	"math"
	"strings"
)

// maxMagnitude keeps sums of squares finite.
const maxMagnitude = 1e100

// HasNumbers reports whether any cell of the column is a number.
func (t *Table) HasNumbers(column int) bool {
	for i, row := range t.Rows {
		if isNumber(row.cell(column)) && !t.Missing(i, column) {
			return true
		}
	}
	return false
}

// Numbers reads columns, with NaN where a value is missing. The advice ends the message
// about a word.
func (t *Table) Numbers(columns []int, advice func(column int) string) ([][]float64, error) {
	mark, doubtful := t.decimalMark(columns)
	numbers := make([][]float64, len(columns))
	for k := range numbers {
		numbers[k] = make([]float64, len(t.Rows))
	}
	for i, row := range t.Rows {
		for k, column := range columns {
			if t.Missing(i, column) {
				numbers[k][i] = math.NaN()
				continue
			}
			cell := row.cell(column)
			f := spelling(cell)
			if f&mark == 0 || f == either && strings.ContainsAny(cell, doubtful) {
				return nil, t.explainNumber(i, column, mark, advice(column))
			}
			value, err := parseNumber(cell, mark)
			if err != nil || math.Abs(value) > maxMagnitude {
				return nil, t.Errorf(i, column, "is beyond the limit of 1e100")
			}
			numbers[k][i] = value
		}
	}
	return numbers, nil
}

func (t *Table) explainNumber(row, column int, mark form, advice string) error {
	if err := t.CheckValue(row, column); err != nil {
		return err
	}
	f := spelling(t.Rows[row].cell(column))
	switch {
	case f == word:
		return t.Errorf(row, column, "is not a number; mend it, or give --missing if it means no value%s", advice)
	case t.sheet != nil:
		return t.Errorf(row, column, "is in doubt, because some numbers are text with a comma; store them as numbers")
	case f&mark == 0:
		return t.Errorf(row, column,
			"has another decimal mark than the rest, or than --decimal says; use one throughout")
	default:
		return t.Errorf(row, column, "could have decimals or thousands; give --decimal point or --decimal comma")
	}
}

// decimalMark goes by the cells that allow only one. It also returns the signs that leave a cell such
// as 1,200 in doubt. If no cell settles the mark, semicolons put both in doubt.
func (t *Table) decimalMark(columns []int) (mark form, doubtful string) {
	switch t.options.Decimal {
	case '.':
		return point, ""
	case ',':
		return comma, ""
	}
	var votes [either + 1]int
	for _, row := range t.Rows {
		for _, column := range columns {
			votes[spelling(row.cell(column))]++
		}
	}
	switch {
	case votes[comma] > votes[point]:
		return comma, "."
	case votes[point] == 0 && t.semicolons:
		return point, ".,"
	default:
		return point, ","
	}
}
