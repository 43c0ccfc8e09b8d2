package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/group"
	"github.com/unshuffle/unshuffle/internal/suggest"
)

func (t *Table) readWorkbook(content string) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize panics on some damaged files.
			err = workbookError(t.File, fmt.Errorf("%v", cause))
		}
	}()
	book, err := openWorkbook(content)
	if err != nil {
		return workbookError(t.File, err)
	}
	t.sheet, err = t.chooseSheet(book)
	if err != nil {
		return err
	}
	if err := t.sheet.spreadDown(); err != nil {
		return workbookError(t.File, err)
	}
	t.options.Decimal = 0 // Numbers are stored with a point, whatever the language.
	t.blanks = t.sheet.blanks
	if err := t.fill(t.sheet.rows); err != nil {
		return err
	}
	if err := t.sheet.disputeAcross(t.Rows, len(t.Names)); err != nil {
		return workbookError(t.File, err)
	}
	t.noteLayout()
	return nil
}

func workbookError(where string, err error) error {
	if _, ok := errors.AsType[limitError](err); ok {
		return fmt.Errorf("%s: %w", where, err)
	}
	return fmt.Errorf("%s: not a workbook that can be read (%w); "+
		"open it in a spreadsheet, and save it as .xlsx without a password", where, err)
}

// chooseSheet takes the one that is named, or else the only one with values. Hidden sheets count only
// if no other has any.
func (t *Table) chooseSheet(book *workbook) (*sheet, error) {
	if t.options.Sheet != "" {
		i := slices.IndexFunc(book.tabs, func(own tab) bool { return strings.EqualFold(own.name, t.options.Sheet) })
		if i < 0 {
			return nil, fmt.Errorf("%s: %w", t.File, suggest.Unknown("--sheet", t.options.Sheet, tabNames(book.tabs)))
		}
		return t.onlySheet(book, book.tabs[i:i+1])
	}
	visible := slices.DeleteFunc(slices.Clone(book.tabs), func(own tab) bool { return own.hidden })
	hidden := slices.DeleteFunc(slices.Clone(book.tabs), func(own tab) bool { return !own.hidden })
	chosen, err := t.onlySheet(book, visible)
	if err != nil || len(hidden) == 0 {
		return chosen, err
	}
	if len(chosen.rows) == 0 {
		return t.onlySheet(book, hidden)
	}
	t.notef("hidden sheets are passed over (%.200s); --sheet can name one", strings.Join(tabNames(hidden), ", "))
	return chosen, nil
}

// onlySheet returns an empty sheet if none of the tabs has values.
func (t *Table) onlySheet(book *workbook, tabs []tab) (*sheet, error) {
	chosen := &sheet{}
	for _, own := range tabs {
		s, err := book.readSheet(own)
		if err != nil {
			return nil, workbookError(t.File+": sheet "+own.name, err)
		}
		if len(s.rows) == 0 {
			continue
		}
		if len(chosen.rows) > 0 {
			names := strings.Join(tabNames(tabs), ", ")
			return nil, fmt.Errorf("%s has the sheets %.600s; name one with --sheet", t.File, names)
		}
		chosen = s
	}
	return chosen, nil
}

func tabNames(tabs []tab) []string { return group.Keys(tabs, func(own tab) string { return own.name }) }
