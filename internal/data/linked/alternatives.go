package linked

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Grouping is a column of the file that was not chosen, and could have been the blocks.
type Grouping struct {
	Name string
	// Labels has a number from 0 for each row in use.
	Labels []int
}

// Groupings reads the file's unused columns that have few values. It is nil for arrays.
func (d *Data) Groupings() (groupings []Grouping) {
	// Blocks have a few rows each, and the limit on columns bounds the cost on a wide file.
	const rowsPerBlock, mostColumns = 4, 100
	for _, at := range d.unused[:min(len(d.unused), mostColumns)] {
		found, err := d.findLevels(at.table, at.column, len(d.Used)/rowsPerBlock)
		if err == nil && len(found.spellings) > 1 { // A column that cannot be read is not the user's concern.
			groupings = append(groupings, Grouping{at.table.Names[at.column], data.Numbered(found.keys)})
		}
	}
	return groupings
}

// unused lists the columns that have no role.
func (c choice) unused() (unused []place) {
	for _, t := range c.tables() {
		chosen := setOf(c.chosenIn(t))
		for column := range t.Names {
			if !chosen[column] {
				unused = append(unused, place{t, column})
			}
		}
	}
	return unused
}

// InBlocks is the data with its blocks divided by a grouping.
func (d *Data) InBlocks(g Grouping) *Data {
	own := *d
	own.Side = d.With(framework.Blocks, wire.Column(crossed(d.Blocks(), g.Labels)))
	return &own
}

// crossed numbers the rows that agree in both. The first may be nil.
func crossed(first, second []int) []int {
	pairs := make([][2]int, len(second))
	for i, label := range second {
		pairs[i][0] = label
		if first != nil {
			pairs[i][1] = first[i]
		}
	}
	return data.Numbered(pairs)
}

// Predictor is a column of the user's, and the columns of X that it became.
type Predictor struct {
	Name    string
	Columns []int
}

// Moving lists the predictors that do not stay with Y. Indicators are named NAME=LEVEL.
func (d *Data) Moving() (predictors []Predictor) {
	for j, name := range d.XNames[:len(d.XNames)-d.WithY] {
		name, _, _ = strings.Cut(name, "=")
		if len(predictors) == 0 || predictors[len(predictors)-1].Name != name {
			predictors = append(predictors, Predictor{Name: name})
		}
		last := &predictors[len(predictors)-1]
		last.Columns = append(last.Columns, j)
	}
	return predictors
}

// Staying is the data with a predictor that stays with Y. Its columns go last, and XColumns follows them.
func (d *Data) Staying(p Predictor) *Data {
	var order []int
	for j := range d.XNames {
		if !slices.Contains(p.Columns, j) {
			order = append(order, j)
		}
	}
	order = append(order, p.Columns...)
	own := *d
	own.X = mat.DenseCopyOf(d.X)
	for i := range d.Used {
		own.X.SetRow(i, picked(d.X.RawRowView(i), order))
	}
	own.XNames, own.XColumns = picked(d.XNames, order), picked(d.XColumns, order)
	own.XUnits = Units{picked(d.XUnits.Centre, order), picked(d.XUnits.Scale, order)}
	own.WithY += len(p.Columns)
	return &own
}
