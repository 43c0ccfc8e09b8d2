package linked

import (
	"fmt"
	"slices"
	"strings"
)

// findCompleteRows sets d.Used to the rows that have a value in every chosen column.
func (d *Data) findCompleteRows(c choice, trusted []float64) error {
	rows := len(c.x.Rows)
	needed, neededIfTrusted := c.needed(false), c.needed(true)
	for row := range rows {
		own := needed
		if trusted != nil && trusted[row] == 1 {
			own = neededIfTrusted
		}
		if slices.ContainsFunc(own, func(s selection) bool { return s.lacksValue(row) }) {
			continue
		}
		if c.x.Repeats(row, c.x.columns) && c.y.Repeats(row, c.y.columns) {
			return c.y.Errorf(row, c.y.columns[0], "is merged with the row above, as is every chosen column, "+
				"so one record might count twice; remove the row, or unmerge the cells and fill them in")
		}
		d.Used = append(d.Used, row)
	}
	if len(d.Used) == 0 {
		for _, s := range needed {
			if err := s.checkNoEmptyColumn(); err != nil {
				return err
			}
		}
		return fmt.Errorf("%s: every row has a missing value in the chosen columns", c.x.File)
	}
	if len(d.Used) < rows {
		var counts []string
		for _, s := range needed {
			counts = s.addMissingCounts(counts)
		}
		listed := strings.Join(counts, ", ")
		d.notef("dropped %d of %d rows for a missing value (%.300s)", rows-len(d.Used), rows, listed)
	}
	return nil
}

// needed lists the columns in which a row must have values.
func (c choice) needed(trusted bool) []selection {
	needed := []selection{c.x, c.y, c.withY}
	for _, own := range c.side {
		if own.Needed(trusted) {
			needed = append(needed, own.selection)
		}
	}
	return needed
}

func (s selection) lacksValue(row int) bool {
	return slices.ContainsFunc(s.columns, func(column int) bool { return s.Missing(row, column) })
}

func (s selection) countMissing(column int) (count int) {
	for row := range s.Rows {
		if s.Missing(row, column) {
			count++
		}
	}
	return count
}

func (s selection) checkNoEmptyColumn() error {
	for _, column := range s.columns {
		if s.countMissing(column) == len(s.Rows) {
			return s.Errorf(0, column, "is missing, as in every row; leave the column out")
		}
	}
	return nil
}

func (s selection) addMissingCounts(counts []string) []string {
	for _, column := range s.columns {
		count := s.countMissing(column)
		text := fmt.Sprint(count, " in ", s.Names[column])
		if count > 0 && !slices.Contains(counts, text) {
			counts = append(counts, text)
		}
	}
	return counts
}

// readIDs also speaks up if both files have the ID, and it disagrees with their order.
func (d *Data) readIDs(name string, c choice) {
	if c.id.Table == nil {
		d.IDs = make([]string, len(c.x.Rows))
		return
	}
	d.IDs = c.id.Texts(c.id.columns[0])
	inY, _ := c.y.Columns(name)
	if c.id.Table == c.y.Table || len(inY) != 1 || !strings.EqualFold(c.id.Names[c.id.columns[0]], name) {
		return
	}
	for row, id := range c.y.Texts(inY[0]) {
		if id != d.IDs[row] {
			d.notef("%s:%d: from here the two files' IDs differ; rows are paired by position, "+
				"so sort or join first if the IDs are right", c.y.File, c.y.Rows[row].Line)
			return
		}
	}
}
