package linked

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data/sheet"
)

// selection is some columns of one file.
type selection struct {
	*sheet.Table
	columns []int
}

// choice is the columns in use. Without an ID, id has no table.
type choice struct {
	x, y, id, blocks selection
	// declared lists the columns of --text, and categories has every predictor that is not numbers.
	declared, categories map[int]bool
}

func choose(s Source, xTable, yTable *sheet.Table) (c choice, err error) {
	if s.YFile == "" && (s.X == "" || s.Y == "") {
		names := fmt.Sprintf("%.100q", xTable.Names)
		return c, fmt.Errorf("choose the predictors with --x and the responses with --y; %s has %.600s", s.File, names)
	}
	c.id, err = chooseID(s.ID, xTable, yTable)
	if err != nil {
		return c, err
	}
	c.x, err = c.findOrAll("--x", s.X, s.ID, xTable)
	if err != nil {
		return c, err
	}
	c.y, err = c.findOrAll("--y", s.Y, s.ID, yTable)
	if err != nil {
		return c, err
	}
	c.blocks, err = findInEither("--block-by", s.BlockBy, xTable, yTable)
	if err != nil {
		return c, err
	}
	text, err := find("--text", s.Text, xTable)
	if err != nil {
		return c, err
	}
	c.declared = setOf(text.columns)
	return c, c.check()
}

func chooseID(id string, xTable, yTable *sheet.Table) (selection, error) {
	if id == "" {
		return selection{}, nil
	}
	found, err := findInEither("--id", id, xTable, yTable)
	if err == nil && len(found.columns) != 1 {
		return found, errors.New("--id takes one column")
	}
	return found, err
}

func findInEither(flag, list string, xTable, yTable *sheet.Table) (selection, error) {
	found, err := find(flag, list, xTable)
	if err != nil {
		return find(flag, list, yTable)
	}
	return found, nil
}

// needed lists the selections in which a row must have every value.
func (c choice) needed() []selection { return []selection{c.x, c.y, c.blocks} }

func find(flag, list string, t *sheet.Table) (selection, error) {
	if list == "" {
		return selection{Table: t}, nil
	}
	columns, err := t.Columns(list)
	if err != nil {
		return selection{}, fmt.Errorf("%s: %w", flag, err)
	}
	return selection{t, columns}, nil
}

// findOrAll takes every named column but the ID from a file that has only X or only Y.
func (c choice) findOrAll(flag, list, id string, t *sheet.Table) (selection, error) {
	if list != "" {
		return find(flag, list, t)
	}
	ids, _ := t.Columns(id)
	isPosition := id != "" && id[0] >= '0' && id[0] <= '9'
	if isPosition && t != c.id.Table {
		ids = nil // A position is in one file alone.
	}
	leftOut := setOf(slices.Concat(ids, t.Unnamed))
	all := selection{Table: t}
	for column := range t.Names {
		if !leftOut[column] {
			all.columns = append(all.columns, column)
		}
	}
	return all, nil
}

func (c choice) check() error {
	responses := setOf(c.y.columns)
	for _, column := range c.x.columns {
		if responses[column] && c.x.Table == c.y.Table {
			return fmt.Errorf("%q is in both --x and --y", c.x.Names[column])
		}
	}
	for _, column := range c.blocks.columns {
		if responses[column] && c.blocks.Table == c.y.Table {
			return fmt.Errorf("%q is in both --block-by and --y; block on a column that wrong links agree in",
				c.y.Names[column])
		}
	}
	if len(c.x.columns) == 0 || len(c.y.columns) == 0 {
		return errors.New("no column is left besides the ID")
	}
	return nil
}

func (c choice) tables() []*sheet.Table {
	return slices.Compact([]*sheet.Table{c.x.Table, c.y.Table})
}

// use has the files check the chosen columns, and tells predictors of categories from those of numbers.
func (c *choice) use() error {
	for _, t := range c.tables() {
		var columns []int
		for _, own := range append(c.needed(), c.id) {
			if own.Table == t {
				columns = append(columns, own.columns...)
			}
		}
		if err := t.Use(columns); err != nil {
			return err
		}
	}
	c.categories = map[int]bool{}
	for _, column := range c.x.columns {
		if c.declared[column] || !c.x.HasNumbers(column) {
			c.categories[column] = true
			c.x.SetCategories(column)
		}
	}
	for _, column := range c.blocks.columns {
		if !c.blocks.HasNumbers(column) {
			c.blocks.SetCategories(column)
		}
	}
	return nil
}

func setOf(columns []int) map[int]bool {
	set := map[int]bool{}
	for _, column := range columns {
		set[column] = true
	}
	return set
}
