package linked

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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
	// These may be nil. All but Scores have one column.
	Blocks, Trusted, Scores              *mat.Dense
	Probability, Audit, Cluster, Weights *mat.Dense
	// RowNumbers has the number by which the program's user knows each row.
	RowNumbers []int
}

// load treats the arrays as Load does a file's columns.
func (a *Arrays) load(s Source) (*Data, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	d := &Data{Intercept: !s.Raw, keepAliased: s.KeepAliased, rowNumbers: a.RowNumbers}
	d.IDs = make([]string, len(a.RowNumbers))
	trusted := TrustedRows(a.Trusted)
	for row := range d.IDs {
		needed := []*mat.Dense{a.X, a.Y, a.Blocks, a.Cluster, a.Weights, a.Scores, a.Probability}
		if trusted != nil && trusted[row] {
			needed = needed[:len(needed)-2] // A trusted row needs no scores or probability.
		}
		hasGap := func(m *mat.Dense) bool { return m != nil && floats.HasNaN(m.RawRowView(row)) }
		if !slices.ContainsFunc(needed, hasGap) {
			d.Used = append(d.Used, row)
		}
	}
	if len(d.Used) == 0 {
		return nil, fmt.Errorf("each of the %d rows has a missing value", len(d.IDs))
	}
	if len(d.Used) < len(d.IDs) {
		d.notef("dropped %d of %d rows for a missing value", len(d.IDs)-len(d.Used), len(d.IDs))
	}
	d.setTrusted(trusted)
	d.setScores(d.columnsOf(a.Scores, nil))
	if a.Blocks != nil {
		d.Blocks = data.Numbered(d.inUse(a.Blocks))
		d.BlockBy = "label"
		d.noteBlocks()
	}
	if a.Cluster != nil {
		if err := d.setClusters(data.Numbered(d.inUse(a.Cluster))); err != nil {
			return nil, err
		}
	}
	if err := d.setNumbers(d.inUse(a.Probability), d.inUse(a.Audit), d.inUse(a.Weights)); err != nil {
		return nil, err
	}
	x := d.columnsOf(a.X, a.XNames)
	var withY []column
	for _, j := range a.WithY {
		x[j].withY = true
		withY = append(withY, x[j])
	}
	x = slices.DeleteFunc(x, func(c column) bool { return c.withY })
	return d, d.prepare(append(x, withY...), d.columnsOf(a.Y, a.YNames))
}

// TrustedRows reads a column of 0 and 1. A row without a value is not trusted.
func TrustedRows(column *mat.Dense) (trusted []bool) {
	for i := 0; column != nil && i < column.RawMatrix().Rows; i++ {
		trusted = append(trusted, column.At(i, 0) == 1)
	}
	return trusted
}

// CheckTrusted refuses a column that says anything but yes or no.
func CheckTrusted(column *mat.Dense) error { return checkTruths("trusted", column) }

func checkTruths(name string, column *mat.Dense) error {
	for i := 0; column != nil && i < column.RawMatrix().Rows; i++ {
		if v := column.At(i, 0); v != 0 && v != 1 && !math.IsNaN(v) {
			return fmt.Errorf("%s has the value %v; give true or false for each row, not the rows' numbers", name, v)
		}
	}
	return nil
}

func (a *Arrays) check() error {
	return cmp.Or(
		a.checkPart("X", a.X, a.XNames), a.checkPart("Y", a.Y, a.YNames), a.checkPart("blocks", a.Blocks, nil),
		CheckTrusted(a.Trusted), a.checkPart("trusted", a.Trusted, nil), a.checkPart("scores", a.Scores, nil),
		a.checkPart("probability", a.Probability, nil),
		checkTruths("audit", a.Audit), a.checkPart("audit", a.Audit, nil),
		a.checkPart("cluster", a.Cluster, nil), a.checkPart("weights", a.Weights, nil),
	)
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

// inUse takes the rows in use from one column, or is nil.
func (d *Data) inUse(column *mat.Dense) []float64 {
	if column == nil {
		return nil
	}
	return picked(mat.Col(nil, 0, column), d.Used)
}

// columnsOf takes the rows in use.
func (d *Data) columnsOf(m *mat.Dense, names []string) (columns []column) {
	for j := 0; m != nil && j < m.RawMatrix().Cols; j++ {
		c := column{index: j, values: picked(mat.Col(nil, j, m), d.Used)}
		if names != nil {
			c.name = names[j]
		}
		columns = append(columns, c)
	}
	return columns
}
