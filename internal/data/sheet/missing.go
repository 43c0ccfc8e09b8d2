package sheet

import (
	"slices"
	"strings"
)

var (
	missingWords = []string{"", ".", "na", "n/a", "nan", "null", "#n/a", "<na>"}
	// realWords differ from those only in case. Among categories they are sodium, a unit and a name.
	realWords = []string{"Na", "nA", "Nan"}
)

// SetCategories says that a column holds categories, among which fewer words mean no value.
func (t *Table) SetCategories(column int) { t.categories[column] = true }

// Missing reports whether a cell has no value.
func (t *Table) Missing(row, column int) bool {
	cell := t.Rows[row].cell(column)
	if !t.meansMissing(cell) {
		return false
	}
	if cell == "" || !t.categories[column] {
		return true
	}
	if slices.Contains(t.options.Keep, cell) {
		return false
	}
	return !slices.Contains(realWords, cell) || containsFold(t.options.Missing, cell)
}

func (t *Table) meansMissing(cell string) bool {
	return len(cell) <= len("null") && containsFold(missingWords, cell) || containsFold(t.options.Missing, cell)
}

func containsFold(words []string, cell string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, cell) })
}
