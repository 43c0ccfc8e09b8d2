package linked

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

var (
	trueWords  = []string{"1", "1.0", "1,0", "true", "t", "yes", "y"}
	falseWords = []string{"0", "0.0", "0,0", "false", "f", "no", "n"}
)

// exactDigits is the length up to which different numbers are different floats.
const exactDigits = 15

// readTruths has 1, 0 or NaN for each row of the file, under each role that holds truths.
func (c choice) readTruths() (map[string][]float64, error) {
	truths := map[string][]float64{}
	for _, s := range c.side {
		if s.Holds != data.Truths {
			continue
		}
		values, err := s.truthsOf(s.columns[0], flagOf(s.Name))
		if err != nil {
			return nil, err
		}
		truths[s.Name] = values
	}
	return truths, nil
}

func (s selection) truthsOf(column int, flag string) ([]float64, error) {
	values := make([]float64, len(s.Rows))
	for row, text := range s.Texts(column) {
		switch word := strings.ToLower(text); {
		case slices.Contains(trueWords, word):
			values[row] = 1
		case slices.Contains(falseWords, word):
		case s.Missing(row, column):
			values[row] = math.NaN()
		default:
			const format = "is neither yes nor no, as %s needs; write 1 or 0, true or false, or yes or no"
			return nil, s.Errorf(row, column, format, flag)
		}
	}
	return values, nil
}

// readSide takes each role's values in the rows in use.
func (r *reader) readSide(truths map[string][]float64) (err error) {
	for _, s := range r.side {
		var values *mat.Dense
		switch s.Holds {
		case data.Truths:
			values = mat.NewDense(len(r.Used), 1, picked(truths[s.Name], r.Used))
		case data.Labels:
			values, err = r.readLabels(s.selection)
		default:
			values, err = r.readMatrix(s.selection)
		}
		if err != nil {
			return err
		}
		if err := r.setRole(s.Role, values, strings.Join(picked(s.Names, s.columns), ",")); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readMatrix(s selection) (*mat.Dense, error) {
	columns, err := r.expand(s)
	if err != nil {
		return nil, err
	}
	values := mat.NewDense(len(r.Used), len(columns), nil)
	for j, c := range columns {
		values.SetCol(j, c.values)
	}
	return values, nil
}

// readLabels gives one number to the rows that agree in every chosen column.
func (d *Data) readLabels(s selection) (*mat.Dense, error) {
	var labels []int
	for _, column := range s.columns {
		found, err := d.findLevels(s.Table, column, len(d.Used))
		if err != nil {
			return nil, err
		}
		d.noteSpellings(s.Names[column], found)
		labels = crossed(labels, data.Numbered(found.keys))
	}
	return wire.Column(labels), nil
}

// noteSpellings warns of one number written in two ways, which may be one group or two.
func (d *Data) noteSpellings(name string, found levels) {
	spellingOf := map[float64]string{}
	for _, key := range found.keys {
		number, err := strconv.ParseFloat(key, 64)
		if err != nil || len(key) > exactDigits {
			continue
		}
		if other, seen := spellingOf[number]; seen && other != key {
			d.notef("%s has both %q and %q, which count as two groups", name, other, key)
			return
		}
		spellingOf[number] = key
	}
}

// setRole checks and keeps the values of the rows in use, which come from the named columns.
func (d *Data) setRole(role *data.Role, values *mat.Dense, columns string) error {
	d.Side = d.With(role.Name, values)
	if role.Name == framework.Blocks {
		d.BlockBy = columns
	}
	if role.Prepare == nil {
		return nil
	}
	own := data.RoleValues{Values: values.RawMatrix().Data, Option: d.Option(role.Name), Columns: columns}
	own.Trusted = append(d.Trusted(), make([]bool, len(d.Used))...)[:len(d.Used)]
	for i := range d.Used {
		own.Rows = append(own.Rows, d.RowNumber(d.Used[i]))
	}
	note, err := role.Prepare(own)
	if note != "" {
		d.notef("%s", note)
	}
	return err
}
