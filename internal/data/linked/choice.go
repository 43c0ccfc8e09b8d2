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

// place is one column of one file.
type place struct {
	table  *sheet.Table
	column int
}

func (s selection) has(p place) bool {
	return s.Table == p.table && slices.Contains(s.columns, p.column)
}

// choice is the columns in use. Without an ID, id has no table.
type choice struct {
	x, y, id                             selection
	blocks, trusted, scores, withY       selection
	probability, audit, cluster, weights selection
	// declared lists the columns of --text, and categories has every predictor that is not numbers.
	declared, categories map[place]bool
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
	c.x, err = c.findOrAll("--x", s.X, s.ID, xTable)
	if err != nil {
		return c, err
	}
	c.x.columns = slices.DeleteFunc(c.x.columns, func(own int) bool { return c.withY.has(place{xTable, own}) })
	c.y, err = c.findOrAll("--y", s.Y, s.ID, yTable)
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

// role is a kind of side information, with the flag that names its columns.
type role struct {
	flag   string
	list   func(Source) string
	chosen *selection
	single bool
}

func (c *choice) roles() []role {
	return []role{
		{"--block-by", func(s Source) string { return s.BlockBy }, &c.blocks, false},
		{"--trusted", func(s Source) string { return s.Trusted }, &c.trusted, true},
		{"--scores", func(s Source) string { return s.Scores }, &c.scores, false},
		{"--with-y", func(s Source) string { return s.WithY }, &c.withY, false},
		{"--probability", func(s Source) string { return s.Probability }, &c.probability, true},
		{"--audit", func(s Source) string { return s.Audit }, &c.audit, true},
		{"--cluster", func(s Source) string { return s.Cluster }, &c.cluster, false},
		{"--weights", func(s Source) string { return s.Weights }, &c.weights, true},
	}
}

func (c *choice) chooseSide(s Source, xTable, yTable *sheet.Table) (err error) {
	for _, r := range c.roles() {
		first, second := xTable, yTable
		if r.chosen == &c.withY {
			first, second = yTable, xTable
		}
		*r.chosen, err = findInEither(r.flag, r.list(s), first, second)
		if err != nil {
			return err
		}
		if r.single && len(r.chosen.columns) > 1 {
			return fmt.Errorf("%s takes one column", r.flag)
		}
	}
	return nil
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

func (c choice) side() (side []selection) {
	for _, r := range c.roles() {
		side = append(side, *r.chosen)
	}
	return side
}

// predictors are the selections whose columns may be numbers or categories.
func (c choice) predictors() []selection { return []selection{c.x, c.withY, c.scores} }

// findOrAll takes every named column but the ID and the side information from a file that has only X or only Y.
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
		isSide := slices.ContainsFunc(c.side(), func(s selection) bool { return s.has(place{t, column}) })
		if !leftOut[column] && !isSide {
			all.columns = append(all.columns, column)
		}
	}
	return all, nil
}

func (c choice) check() error {
	responses := setOf(c.y.columns)
	for _, r := range append(c.roles(), role{flag: "--x", chosen: &c.x}) {
		for _, column := range r.chosen.columns {
			if responses[column] && r.chosen.Table == c.y.Table {
				return fmt.Errorf("%q is in both %s and --y", r.chosen.Names[column], r.flag)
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
	for _, own := range append([]selection{c.x, c.y, c.id}, c.side()...) {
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
	for _, s := range append(c.predictors(), c.blocks, c.cluster) {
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
