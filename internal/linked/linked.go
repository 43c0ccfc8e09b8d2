// Package linked turns the columns of a user's files into a regression problem.
package linked

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/synth"
	"github.com/unshuffle/unshuffle/internal/table"
)

// Source says what to read. Its lists of columns are as the user wrote them.
type Source struct {
	// YFile, if given, has the responses, with its rows in the order claimed.
	File, YFile    string
	X, Y, ID, Text string
	table.Options
	// Raw leaves the numbers untouched: no centring, no scaling, no column left out.
	Raw bool
}

// Data is the complete rows, as estimators get them.
type Data struct {
	X, Y           *mat.Dense
	XNames, YNames []string
	// XUnits and YUnits lead back to the file's numbers.
	XUnits, YUnits Units
	// Intercept is false for raw data.
	Intercept bool
	// IDs has an entry for each row of the file, and Used lists the complete ones.
	IDs   []string
	Used  []int
	Notes []string
}

// Units has a file's value as Centre + Scale × the estimators' value, by column.
type Units struct{ Centre, Scale []float64 }

type column struct {
	name   string
	values []float64
}

// Load reads and checks the data.
func Load(s Source) (*Data, error) {
	xTable, err := table.Read(s.File, s.Options)
	if err != nil {
		return nil, err
	}
	yTable, d := xTable, &Data{Intercept: !s.Raw, Notes: xTable.Notes}
	if s.YFile != "" {
		if yTable, err = table.Read(s.YFile, s.Options); err != nil {
			return nil, err
		}
		if err := table.Pair(xTable, yTable); err != nil {
			return nil, err
		}
		d.Notes = append(d.Notes, yTable.Notes...)
		d.compareIDs(s.ID, xTable, yTable)
	}
	d.IDs = make([]string, len(xTable.Rows))
	chosen, err := choose(s, xTable, yTable)
	if err != nil {
		return nil, err
	}
	for i := range d.IDs {
		if chosen.idTable != nil {
			d.IDs[i] = chosen.idTable.Text(i, chosen.id)
		}
		lacks := func(t *table.Table) func(int) bool { return func(column int) bool { return t.Missing(i, column) } }
		if !slices.ContainsFunc(chosen.x, lacks(xTable)) && !slices.ContainsFunc(chosen.y, lacks(yTable)) {
			d.Used = append(d.Used, i)
		}
	}
	if dropped := len(d.IDs) - len(d.Used); len(d.Used) == 0 {
		return nil, cmp.Or(emptyColumn(xTable, chosen.x), emptyColumn(yTable, chosen.y), fmt.Errorf("%s: every row has a missing value in the chosen columns", s.File))
	} else if dropped > 0 {
		d.notef("dropped %d of %d rows for a missing value (%.300s)", dropped, len(d.IDs), strings.Join(append(missingCounts(xTable, chosen.x), missingCounts(yTable, chosen.y)...), ", "))
	}
	x, y, err := d.read(chosen, xTable, yTable)
	if err == nil {
		err = d.prepare(x, y)
	}
	return d, err
}

func (d *Data) notef(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// read takes one file's numbers together, so that they share a decimal mark.
func (d *Data) read(c choice, xTable, yTable *table.Table) (x, y []column, err error) {
	numeric := slices.DeleteFunc(slices.Clone(c.x), func(own int) bool { return slices.Contains(c.text, own) || !xTable.HasNumbers(own) })
	wanted := map[*table.Table][]int{xTable: numeric}
	wanted[yTable] = slices.Concat(wanted[yTable], c.y)
	found := map[*table.Table]map[int]column{}
	for _, t := range slices.Compact([]*table.Table{xTable, yTable}) {
		numbers, err := t.Numbers(wanted[t], func(own int) string {
			if t == xTable && slices.Contains(c.x, own) {
				return ", or --text if the column holds categories"
			}
			return ""
		})
		if err != nil {
			return nil, nil, err
		}
		found[t] = map[int]column{}
		for k, own := range wanted[t] {
			for i, row := range d.Used {
				numbers[k][i] = numbers[k][row]
			}
			found[t][own] = column{t.Names[own], numbers[k][:len(d.Used)]}
		}
	}
	for _, own := range c.x {
		more := []column{found[xTable][own]}
		if !slices.Contains(numeric, own) {
			if more, err = d.indicators(xTable, own, slices.Contains(c.text, own)); err != nil {
				return nil, nil, err
			}
		}
		if x = append(x, more...); 8*len(d.Used)*(len(x)+len(c.y)) > synth.MaxBytes {
			return nil, nil, fmt.Errorf("%s: X and Y would hold over 1 GiB; choose fewer columns", xTable.File)
		}
	}
	for _, own := range c.y {
		y = append(y, found[yTable][own])
	}
	return x, y, nil
}
