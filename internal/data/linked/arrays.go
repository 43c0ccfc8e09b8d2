package linked

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
)

// ArraysName stands where a file's name would.
const ArraysName = "arrays"

// largest is the limit that files have too.
const largest = 1e100

// Arrays is columns that a program already holds as numbers. NaN is a missing value.
type Arrays struct {
	X, Y           *mat.Dense
	XNames, YNames []string
	// WithY lists the columns of X that stay with Y.
	WithY []int
	// Side has a row for each of X under the name of each role. Labels are any numbers, and truths 0 or 1.
	data.Side
	// RowNumbers has the number by which the program's user knows each row.
	RowNumbers []int
}

// load treats the arrays as Load does a file's columns.
func (a *Arrays) load(s Source) (*Data, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	d := newData(s)
	d.rowNumbers, d.fromArrays = a.RowNumbers, true
	d.IDs = make([]string, len(a.RowNumbers))
	for row := range d.IDs {
		if a.isComplete(row) {
			d.Used = append(d.Used, row)
		}
	}
	if len(d.Used) == 0 {
		return nil, fmt.Errorf("each of the %d rows has a missing value", len(d.IDs))
	}
	if len(d.Used) < len(d.IDs) {
		d.notef("dropped %d of %d rows for a missing value", len(d.IDs)-len(d.Used), len(d.IDs))
	}
	for _, role := range data.Roles {
		if !a.Has(role.Name) {
			continue
		}
		if err := d.setRole(role, pickedRole(role, a.Side[role.Name], d.Used), "label"); err != nil {
			return nil, err
		}
	}
	x := d.columnsOf(a.X, a.XNames)
	var withY []column
	for _, j := range a.WithY {
		x[j].withY = true
		withY = append(withY, x[j])
	}
	x = slices.DeleteFunc(x, func(c column) bool { return c.withY })
	return d, d.prepare(s, append(x, withY...), d.columnsOf(a.Y, a.YNames))
}

func (a *Arrays) isComplete(row int) bool {
	trusted := a.Has(framework.Trusted) && a.Side[framework.Trusted].At(row, 0) == 1
	lacks := func(role *data.Role) bool {
		return a.Has(role.Name) && role.Needed(trusted) && floats.HasNaN(a.Side[role.Name].RawRowView(row))
	}
	return !floats.HasNaN(a.X.RawRowView(row)) && !floats.HasNaN(a.Y.RawRowView(row)) &&
		!slices.ContainsFunc(data.Roles, lacks)
}

// CheckTruths refuses a role that should say yes or no, and says anything else.
func CheckTruths(side data.Side) error {
	for _, role := range data.Roles {
		if role.Holds != data.Truths {
			continue
		}
		for _, v := range side.Numbers(role.Name) {
			if v != 0 && v != 1 && !math.IsNaN(v) {
				const format = "%s has the value %v; give true or false for each row, not the rows' numbers"
				return fmt.Errorf(format, role.Name, v)
			}
		}
	}
	return nil
}

func (a *Arrays) check() error {
	err := cmp.Or(a.checkPart("X", a.X, a.XNames), a.checkPart("Y", a.Y, a.YNames), CheckTruths(a.Side))
	for _, role := range data.Roles {
		err = cmp.Or(err, a.checkPart(role.Name, a.Side[role.Name], nil))
	}
	return err
}

func (a *Arrays) checkPart(name string, m *mat.Dense, names []string) error {
	if m == nil {
		return nil
	}
	rows, columns := m.Dims()
	if rows != len(a.RowNumbers) {
		return fmt.Errorf("%s has %d rows and X has %d; they must pair up", name, rows, len(a.RowNumbers))
	}
	at := slices.IndexFunc(m.RawMatrix().Data, func(v float64) bool { return math.Abs(v) > largest })
	if at < 0 {
		return nil
	}
	if names != nil {
		name = names[at%columns]
	}
	return fmt.Errorf("row %d has %v in %s; values must be within ±%g, or missing",
		a.RowNumbers[at/columns], m.RawMatrix().Data[at], name, largest)
}

// columnsOf takes the rows in use.
func (d *Data) columnsOf(m *mat.Dense, names []string) (columns []column) {
	for j, name := range names {
		columns = append(columns, column{name: name, index: j, values: picked(mat.Col(nil, j, m), d.Used)})
	}
	return columns
}
