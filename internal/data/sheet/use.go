package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// errorValue matches #REF!, #DIV/0! and their kin, also as other languages and LibreOffice export them.
var errorValue = regexp.MustCompile(`^(#[¡¿]?\p{Lu}[\p{Lu}/0]+[!?]|#GETTING_DATA|Err:\d{3})$`)

// Use refuses columns whose cells cannot be taken at their word. Call it before reading them.
func (t *Table) Use(columns []int) error {
	if len(t.Rows)*len(columns) > maxCells {
		return fmt.Errorf("%s: %w", t.File, errTooManyCells)
	}
	for _, column := range columns {
		if t.isGarbled(t.Names[column]) {
			return fmt.Errorf("%s: column %d: the name %.60q %s", t.File, column+1, t.Names[column], t.misencoded())
		}
	}
	for i, row := range t.Rows {
		for _, column := range columns {
			cell := row.cell(column)
			switch {
			case t.isGarbled(cell):
				return t.Errorf(i, column, "%s", t.misencoded())
			case row.mark(column).has(disputed):
				return t.Errorf(i, column, "is in a merged range that spans columns or hides another value; "+
					"unmerge it, and give each cell its value")
			}
		}
	}
	return t.checkFormulas(columns)
}

// CheckValue refuses a spreadsheet's error value, which is neither a number nor a category.
func (t *Table) CheckValue(row, column int) error {
	cell := t.Rows[row].cell(column)
	isError := t.Rows[row].mark(column).has(failed) || errorValue.MatchString(cell)
	isKept := t.categories[column] && slices.Contains(t.options.Keep, cell)
	if isError && !isKept {
		return t.Errorf(row, column, "is a spreadsheet's error value; mend it, or give --missing if it means no value")
	}
	return nil
}

// isGarbled also finds the replacement character that a decoder leaves for bytes it does not know.
func (t *Table) isGarbled(text string) bool {
	return !utf8.ValidString(text) || t.options.Encoding != nil && strings.Contains(text, "\uFFFD")
}

func (t *Table) misencoded() string {
	if t.options.Encoding != nil {
		return "is not text in the --encoding given; give another, or save the file as CSV UTF-8"
	}
	return "is not UTF-8 text; give --encoding, such as windows-1252, or save the file as CSV UTF-8"
}
