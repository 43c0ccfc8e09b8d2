package linked

import (
	"fmt"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/sheet"
)

// reader turns chosen columns into numbers, over the rows in use.
type reader struct {
	*Data
	choice
	numbers map[place]column
	// held counts the columns so far.
	held int
}

// read also sets the side information. The predictors that stay with Y come last.
func (d *Data) read(c choice, truths map[string][]float64) (x, y []column, err error) {
	r := reader{Data: d, choice: c, numbers: map[place]column{}, held: len(c.y.columns)}
	for _, t := range c.tables() {
		if err := r.readNumbers(t); err != nil {
			return nil, nil, err
		}
	}
	x, err = r.expand(c.x)
	if err != nil {
		return nil, nil, err
	}
	withY, err := r.expand(c.withY)
	if err != nil {
		return nil, nil, err
	}
	for _, own := range withY {
		own.withY = true
		x = append(x, own)
	}
	for _, own := range c.y.columns {
		y = append(y, r.numbers[place{c.y.Table, own}])
	}
	return x, y, r.readSide(truths)
}

// expand turns each column of categories into indicators.
func (r *reader) expand(s selection) (columns []column, err error) {
	for _, own := range s.columns {
		at := place{s.Table, own}
		more := []column{r.numbers[at]}
		if r.categories[at] && !at.isIn(r.holding(data.Numbers)) {
			more, err = r.indicators(s.Table, own, r.declared[at])
			if err != nil {
				return nil, err
			}
		}
		columns = append(columns, more...)
		r.held += len(more)
		if 8*len(r.Used)*r.held > data.MaxBytes {
			return nil, fmt.Errorf("%s: X and Y would hold over 1 GiB; choose fewer columns", s.File)
		}
	}
	return columns, nil
}

// readNumbers takes one file's numbers together, so that they share a decimal mark.
func (r *reader) readNumbers(t *sheet.Table) error {
	var wanted []int
	listed := map[int]bool{}
	numeric := append(r.holding(data.Numbers), r.y)
	for _, s := range append(r.predictors(), numeric...) {
		for _, own := range s.columns {
			at := place{t, own}
			if s.Table == t && (at.isIn(numeric) || !r.categories[at]) && !listed[own] {
				listed[own] = true
				wanted = append(wanted, own)
			}
		}
	}
	numbers, err := t.Numbers(wanted, func(own int) string {
		if (place{t, own}).isIn(numeric) {
			return ""
		}
		return ", or --text if the column holds categories"
	})
	if err != nil {
		return err
	}
	for k, own := range wanted {
		for i, row := range r.Used {
			numbers[k][i] = numbers[k][row]
		}
		r.numbers[place{t, own}] = column{name: t.Names[own], values: numbers[k][:len(r.Used)]}
	}
	return nil
}
