package sheet

import (
	"strconv"

	"github.com/xuri/excelize/v2"
)

// unsavedText stands for a formula that was never computed.
const unsavedText = "=…"

const recalculate = "recalculate the workbook in a spreadsheet and save it"

// calculation is what a workbook says of its formulas' saved values.
type calculation struct {
	// requested says that the writer asks for them to be computed on opening. Some such writers save
	// true values, and the others save 0, so only a 0 is in doubt.
	requested bool
	// skipped says that they were not brought up to date before saving.
	skipped bool
}

// calculationOf follows ECMA-376 part 1, 18.2.2.
func calculationOf(file *excelize.File) calculation {
	properties := file.WorkBook.CalcPr
	if properties == nil {
		return calculation{}
	}
	is := func(attribute *bool, value bool) bool { return attribute != nil && *attribute == value }
	manual := properties.CalcMode == "manual" && is(properties.CalcOnSave, false)
	return calculation{
		requested: is(properties.FullCalcOnLoad, true),
		skipped:   manual || is(properties.CalcCompleted, false),
	}
}

// checkFormulas refuses saved values that are absent, or may be placeholders or out of date.
func (t *Table) checkFormulas(columns []int) error {
	if t.sheet == nil {
		return nil
	}
	doubts := t.sheet.calculation
	if t.options.SavedFormulas {
		doubts = calculation{}
	}
	const wayOut = recalculate + ", or give --formulas saved if the values are right"
	hasFormulas := false
	for i, row := range t.Rows {
		for _, column := range columns {
			m := row.mark(column)
			switch {
			case m.has(unsaved):
				return t.Errorf(i, column, "is a formula without a saved value; %s", recalculate)
			case !m.has(computed):
				continue
			case doubts.skipped:
				return t.Errorf(i, column, "is a formula's value, but was saved without recalculating; %s", wayOut)
			case doubts.requested && isZero(row.cell(column)):
				return t.Errorf(i, column, "may stand in for a formula that was never computed; %s", wayOut)
			}
			hasFormulas = true
		}
	}
	if hasFormulas && doubts.requested {
		t.notef("formulas are read as saved, though the workbook asks to be recalculated; "+
			"if in doubt, %s", recalculate)
	}
	return nil
}

func isZero(cell string) bool {
	value, err := strconv.ParseFloat(cell, 64)
	return err == nil && value == 0
}
