package linked

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/table"
)

type choice struct {
	x, y, text []int
	idTable    *table.Table
	id         int
}

// choose takes every named column but the ID from a file that has only X or only Y.
func choose(s Source, xTable, yTable *table.Table) (c choice, err error) {
	find := func(flag, list string, t *table.Table) (columns []int) {
		if list == "" || err != nil {
			return nil
		}
		if columns, err = t.Columns(list); err != nil {
			err = fmt.Errorf("%s: %w", flag, err)
		}
		return columns
	}
	if s.YFile == "" && (s.X == "" || s.Y == "") {
		return c, fmt.Errorf("choose the predictors with --x and the responses with --y; %s has %.600s", s.File, fmt.Sprintf("%q", xTable.Names))
	}
	if s.ID != "" {
		if _, absent := xTable.Columns(s.ID); absent == nil {
			c.idTable = xTable
		}
		c.idTable = cmp.Or(c.idTable, yTable)
		if ids := find("--id", s.ID, c.idTable); len(ids) == 1 {
			c.id = ids[0]
		} else if err == nil {
			return c, errors.New("--id takes one column")
		}
	}
	all := func(flag, list string, t *table.Table) []int {
		if list != "" {
			return find(flag, list, t)
		}
		ids, _ := t.Columns(s.ID)
		if numeric := s.ID != "" && s.ID[0] >= '0' && s.ID[0] <= '9'; numeric && t != c.idTable {
			ids = nil // a position is in one file alone
		}
		return slices.DeleteFunc(find(flag, fmt.Sprint("1-", len(t.Names)), t), func(column int) bool { return slices.Contains(ids, column) || slices.Contains(t.Unnamed, column) })
	}
	if c.x, c.y, c.text = all("--x", s.X, xTable), all("--y", s.Y, yTable), find("--text", s.Text, xTable); err != nil {
		return c, err
	}
	if i := slices.IndexFunc(c.x, func(column int) bool { return slices.Contains(c.y, column) }); i >= 0 && xTable == yTable {
		return c, fmt.Errorf("%q is in both --x and --y", xTable.Names[c.x[i]])
	}
	if len(c.x) == 0 || len(c.y) == 0 {
		return c, errors.New("no column is left besides the ID")
	}
	return c, nil
}
