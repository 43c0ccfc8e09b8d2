package linked

import (
	"errors"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/sheet"
)

// selection is some columns of one file.
type selection struct {
	*sheet.Table
	columns []int
}

// place is one column of one file.
type place struct {
	table  *sheet.Table
	column int
}

func (s selection) has(p place) bool {
	return s.Table == p.table && slices.Contains(s.columns, p.column)
}

func (p place) isIn(selections []selection) bool {
	return slices.ContainsFunc(selections, func(s selection) bool { return s.has(p) })
}

// choice is the columns in use. Without an ID, id has no table.
type choice struct {
	x, y, id, withY selection
	// side has the roles that were given, in the order of their table.
	side []cast
	// declared lists the columns of --text, and categories has every predictor that is not numbers.
	declared, categories map[place]bool
}

// cast is a role with its columns.
type cast struct {
	*data.Role
	selection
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
	if err := c.chooseSide(s, xTable, yTable); err != nil {
		return c, err
	}
	c.x, err = c.findOrAll("--x", s.X, s, xTable)
	if err != nil {
		return c, err
	}
	c.x.columns = slices.DeleteFunc(c.x.columns, func(own int) bool { return c.withY.has(place{xTable, own}) })
	c.y, err = c.findOrAll("--y", s.Y, s, yTable)
	if err != nil {
		return c, err
	}
	text, err := findInEither("--text", s.Text, xTable, yTable)
	if err != nil {
		return c, err
	}
	c.declared = map[place]bool{}
	for _, own := range text.columns {
		c.declared[place{text.Table, own}] = true
	}
	return c, c.check()
}

func (c *choice) chooseSide(s Source, xTable, yTable *sheet.Table) (err error) {
	for _, role := range data.Roles {
		if s.Side[role.Name] == "" {
			continue
		}
		chosen, err := findInEither(flagOf(role.Name), s.Side[role.Name], xTable, yTable)
		if err != nil {
			return err
		}
		if !role.Several() && len(chosen.columns) > 1 {
			return fmt.Errorf("%s takes one column", flagOf(role.Name))
		}
		c.side = append(c.side, cast{role, chosen})
	}
	c.withY, err = findInEither("--with-y", s.WithY, yTable, xTable)
	return err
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

func findInEither(flag, list string, first, second *sheet.Table) (selection, error) {
	found, err := find(flag, list, first)
	if err != nil {
		return find(flag, list, second)
	}
	return found, nil
}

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

// holding lists the columns of the roles with these contents, or of all roles if none is named.
func (c choice) holding(contents ...data.Content) (found []selection) {
	for _, own := range c.side {
		if contents == nil || slices.Contains(contents, own.Holds) {
			found = append(found, own.selection)
		}
	}
	return found
}

// predictors are the selections whose columns may be numbers or categories.
func (c choice) predictors() []selection { return append(c.holding(data.Predictors), c.x, c.withY) }

// findOrAll takes every named column but the ID and the side information from a file that has only X or only Y.
func (c choice) findOrAll(flag, list string, s Source, t *sheet.Table) (selection, error) {
	if list != "" {
		return find(flag, list, t)
	}
	keys, _ := t.Columns(s.Join)
	ids, _ := t.Columns(s.ID)
	isPosition := s.ID != "" && s.ID[0] >= '0' && s.ID[0] <= '9'
	if isPosition && t != c.id.Table {
		ids = nil // A position is in one file alone.
	}
	leftOut := setOf(slices.Concat(ids, keys, t.Unnamed))
	all := selection{Table: t}
	for column := range t.Names {
		if !leftOut[column] && !(place{t, column}).isIn(append(c.holding(), c.withY)) {
			all.columns = append(all.columns, column)
		}
	}
	return all, nil
}

func (c choice) check() error {
	responses := setOf(c.y.columns)
	others := append(slices.Clone(c.side), cast{&data.Role{Name: "with_y"}, c.withY}, cast{&data.Role{Name: "x"}, c.x})
	for _, other := range others {
		for _, column := range other.columns {
			if responses[column] && other.Table == c.y.Table {
				return fmt.Errorf("%q is in both %s and --y", other.Names[column], flagOf(other.Name))
			}
		}
	}
	if len(c.x.columns)+len(c.withY.columns) == 0 || len(c.y.columns) == 0 {
		return errors.New("no column is left besides the ID")
	}
	return nil
}

func (c choice) tables() []*sheet.Table {
	return slices.Compact([]*sheet.Table{c.x.Table, c.y.Table})
}

// chosenIn lists a file's columns that have any role.
func (c choice) chosenIn(t *sheet.Table) (columns []int) {
	for _, own := range append(c.holding(), c.x, c.y, c.id, c.withY) {
		if own.Table == t {
			columns = append(columns, own.columns...)
		}
	}
	return columns
}

// use has the files check the chosen columns, and tells predictors of categories from those of numbers.
func (c *choice) use() error {
	for _, t := range c.tables() {
		if err := t.Use(c.chosenIn(t)); err != nil {
			return err
		}
	}
	c.categories = map[place]bool{}
	for _, s := range append(c.predictors(), c.holding(data.Labels)...) {
		for _, column := range s.columns {
			if at := (place{s.Table, column}); c.declared[at] || !s.HasNumbers(column) {
				c.categories[at] = true
				s.SetCategories(column)
			}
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
