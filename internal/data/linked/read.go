package linked

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unshuffle/unshuffle/framework"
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
	y, err = r.readResponses()
	return x, y, cmp.Or(err, r.readSide(truths))
}

// inWords reports whether a response says yes and no, and not 1 and 0.
func (r *reader) inWords(column int) bool {
	return r.Family.Name == framework.Binomial && !r.y.HasNumbers(column)
}

func (r *reader) readResponses() (y []column, err error) {
	for _, own := range r.y.columns {
		response := r.numbers[place{r.y.Table, own}]
		if r.inWords(own) {
			truths, err := r.y.truthsOf(own, "--family binomial")
			if err != nil {
				return nil, err
			}
			response = column{name: r.y.Names[own], values: picked(truths, r.Used)}
		}
		y = append(y, response)
	}
	return y, nil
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
	responses := selection{r.y.Table, slices.DeleteFunc(slices.Clone(r.y.columns), r.inWords)}
	numeric := append(r.holding(data.Numbers), responses)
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
