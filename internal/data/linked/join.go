package linked

import (
	"errors"
	"fmt"

	"github.com/unshuffle/unshuffle/internal/data/sheet"
)

// Unpaired is a row whose ID is in one file only.
type Unpaired struct {
	ID string
	// Row is its number in the file of the predictors, or 0 if it is in the other.
	Row int
}

// join leaves each table with the rows whose ID both have, in the order of the first.
func (d *Data) join(name string, x, y *sheet.Table) error {
	xIDs, _, err := readKeys(name, x)
	if err != nil {
		return err
	}
	yIDs, rowInY, err := readKeys(name, y)
	if err != nil {
		return err
	}
	var xRows, yRows []int
	paired := make([]bool, len(yIDs))
	for row, id := range xIDs {
		other, found := rowInY[id]
		if !found {
			d.Unpaired = append(d.Unpaired, Unpaired{id, row + 1})
			continue
		}
		xRows, yRows = append(xRows, row), append(yRows, other)
		d.rowNumbers = append(d.rowNumbers, row+1)
		paired[other] = true
	}
	if xRows == nil {
		return fmt.Errorf("--join %s: no ID is in both files; %s begins with %.40q, and %s with %.40q",
			name, x.File, xIDs[0], y.File, yIDs[0])
	}
	for row, id := range yIDs {
		if !paired[row] {
			d.Unpaired = append(d.Unpaired, Unpaired{ID: id})
		}
	}
	d.Joined = true
	d.notef("%d rows are paired by %s; left out are %d only in %s, and %d only in %s",
		len(xRows), name, len(xIDs)-len(xRows), x.File, len(yIDs)-len(yRows), y.File)
	x.Rows, y.Rows = picked(x.Rows, xRows), picked(y.Rows, yRows)
	return nil
}

// readKeys has each row's ID, and the row of each ID that is not missing.
func readKeys(name string, t *sheet.Table) (ids []string, rowOf map[string]int, err error) {
	chosen, err := find("--join", name, t)
	if err != nil {
		return nil, nil, err
	}
	if len(chosen.columns) != 1 {
		return nil, nil, errors.New("--join takes one column")
	}
	column := chosen.columns[0]
	if err := t.Use(chosen.columns); err != nil {
		return nil, nil, err
	}
	t.SetCategories(column)
	ids, rowOf = t.Texts(column), map[string]int{}
	for row, id := range ids {
		if first, repeated := rowOf[id]; repeated {
			return nil, nil, t.Errorf(row, column, "is also the ID on line %d, so its partner is in doubt; "+
				"--join needs each ID once in a file", t.Rows[first].Line)
		}
		if !t.Missing(row, column) {
			rowOf[id] = row
		}
	}
	return ids, rowOf, nil
}
