package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// sheetDigits is the precision of a spreadsheet, within which two numbers are the same.
const sheetDigits = 15

// roundedNumber is how a workbook shows a long ID.
var roundedNumber = regexp.MustCompile(`^[\d.]+E\+\d+$`)

// Texts returns a column as it was typed: a workbook's 007 or date is not its number. If the formats
// would join different numbers or part equal ones, it returns the numbers themselves.
func (t *Table) Texts(column int) []string {
	texts := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		texts[i] = plainText(row.cell(column), row.mark(column))
	}
	if t.sheet == nil {
		return texts
	}
	textOf := map[string]string{}
	numberOf := map[string]string{}
	shown := slices.Clone(texts)
	for i, number := range texts {
		m := t.Rows[i].mark(column)
		if !m.has(numeric) || t.Missing(i, column) {
			continue
		}
		shown[i] = t.sheet.show(number, m.style)
		if textOf[number] == "" && numberOf[shown[i]] == "" {
			textOf[number] = shown[i]
			numberOf[shown[i]] = number
		}
		if textOf[number] != shown[i] {
			t.notef("column %s is read as stored, because its formats do not show one text for each number",
				t.describe(column))
			return texts
		}
	}
	return shown
}

func plainText(cell string, m mark) string {
	if m.has(boolean) {
		return strings.ToUpper(strconv.FormatBool(cell == "1"))
	}
	// A whole number keeps all its digits, since it may be a long ID.
	if !m.has(numeric) || !strings.ContainsAny(cell, ".eE") {
		return cell
	}
	value, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	if value != float64(int64(value)) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', sheetDigits, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// show formats a number in a cell of a scratch sheet, which is the only way that excelize offers. A format
// that cannot be applied leaves the number as it is, which costs only a label's looks.
func (b *workbook) show(number string, style int32) (shown string) {
	const scratch, cell = "scratch sheet of compare", "A1"
	shown = number
	defer func() { _ = recover() }() // excelize panics on some malformed codes.
	if b.format(style).isGeneral {
		return shown
	}
	_, _ = b.file.NewSheet(scratch)
	_ = b.file.SetCellDefault(scratch, cell, number)
	if b.file.SetCellStyle(scratch, cell, cell, int(style)) != nil {
		return shown
	}
	text, _ := b.file.GetCellValue(scratch, cell)
	text = strings.TrimSpace(text)
	if text == "" || roundedNumber.MatchString(text) {
		return shown
	}
	return text
}
