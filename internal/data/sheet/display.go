package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// sheetDigits is the precision of a spreadsheet, within which two numbers are the same.
	sheetDigits = 15
	// maxShownFormats bounds the work of setting formats up. Numbers in further ones are shown plainly.
	maxShownFormats = 256
)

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
	shown, faithful := t.formatted(column, texts)
	if !faithful {
		t.notef("column %s is read as stored, because its formats do not show one text for each number",
			t.describe(column))
		return texts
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

// formatted applies each number's format, and reports whether numbers and texts match one to one.
func (t *Table) formatted(column int, plain []string) (shown []string, faithful bool) {
	d := display{styles: map[numberFormat]int{}, known: map[formattedNumber]string{}}
	textOf := map[string]string{}
	numberOf := map[string]string{}
	shown = make([]string, len(plain))
	for i, number := range plain {
		shown[i] = number
		m := t.Rows[i].mark(column)
		if !m.has(numeric) || t.Missing(i, column) {
			continue
		}
		text := d.show(formattedNumber{number, t.sheet.book.format(m.style)})
		if textOf[number] == "" && numberOf[text] == "" {
			textOf[number] = text
			numberOf[text] = number
		}
		if textOf[number] != text {
			return nil, false
		}
		shown[i] = text
	}
	return shown, true
}

type formattedNumber struct {
	number string
	format numberFormat
}

// display formats numbers in one cell of a scratch workbook, which is the only way that excelize offers.
type display struct {
	scratch *excelize.File
	styles  map[numberFormat]int
	known   map[formattedNumber]string
}

func (d *display) show(n formattedNumber) string {
	if n.format.id == 0 && n.format.code == "" {
		return n.number
	}
	text, ok := d.known[n]
	if !ok {
		text = d.render(n)
		d.known[n] = text
	}
	if text == "" || roundedNumber.MatchString(text) {
		return n.number
	}
	return text
}

// render returns "" if the format cannot be applied, which costs only a label's looks.
func (d *display) render(n formattedNumber) string {
	const tab, cell = "Sheet1", "A1"
	defer func() { _ = recover() }() // excelize panics on some malformed codes.
	if d.scratch == nil {
		d.scratch = excelize.NewFile()
	}
	style, ok := d.styles[n.format]
	if !ok && len(d.styles) < maxShownFormats {
		definition := &excelize.Style{NumFmt: n.format.id}
		if n.format.code != "" {
			definition.CustomNumFmt = &n.format.code
		}
		style, _ = d.scratch.NewStyle(definition)
		d.styles[n.format] = style
	}
	_ = d.scratch.SetCellDefault(tab, cell, n.number)
	_ = d.scratch.SetCellStyle(tab, cell, cell, style)
	text, _ := d.scratch.GetCellValue(tab, cell)
	return strings.TrimSpace(text)
}
