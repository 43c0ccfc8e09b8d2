package bridge

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// linked is a truth or an estimate.
type linked interface {
	GetPermutation() *wire.Permutation
	GetColumnPermutations() []*wire.Permutation
}

// linksField is a vector, or a matrix of Y's shape if each column has its own permutation.
func linksField(name string, links linked, firstRow int) pipe.Field {
	if shared := links.GetPermutation(); shared != nil {
		return inputField(name, plugin.Rows, wire.NewMatrix(wire.Column(shared.Ints())), firstRow)
	}
	array := wire.SideBySide(wire.Permutations(links.GetColumnPermutations()))
	floats.AddConst(float64(firstRow), array.Values)
	return pipe.ArrayField(name, array)
}

// alignLinks gives the truth and the estimate a permutation for each column if either has that,
// so that a script can compare them entry by entry.
func alignLinks(truth *wire.Truth, estimate *wire.FitResponse) {
	m := max(len(truth.ColumnPermutations), len(estimate.ColumnPermutations))
	spread := func(shared *wire.Permutation) []*wire.Permutation {
		return slices.Repeat([]*wire.Permutation{shared}, m)
	}
	if m > 0 && truth.Permutation != nil {
		truth.Permutation, truth.ColumnPermutations = nil, spread(truth.Permutation)
	}
	if m > 0 && estimate.Permutation != nil {
		estimate.Permutation, estimate.ColumnPermutations = nil, spread(estimate.Permutation)
	}
}

// linksOf reads a vector as one permutation, and a matrix of y's shape as one for each column.
func linksOf(f pipe.Field, y *wire.Matrix, firstRow int) (*wire.Permutation, []*wire.Permutation, error) {
	rows, err := rowNumbers(f.Values(), firstRow)
	m := int(y.GetCols())
	switch {
	case len(f.Dims) < 2 || slices.Max(f.Dims) == len(f.Numbers)/8:
		return &wire.Permutation{Rows: rows}, nil, err
	case !slices.Equal(f.Dims, []int{int(y.GetRows()), m}):
		return nil, nil, fmt.Errorf("the permutation has the shape %v; return one row of X for each row of Y, "+
			"not a matrix, or for the task %q a matrix of Y's shape", f.Dims, framework.Columnwise)
	}
	columns := wire.NewPermutations(make([][]int, m))
	for i, row := range rows {
		columns[i%m].Rows = append(columns[i%m].Rows, row)
	}
	return nil, columns, err
}

// rowNumbers counts from 0.
func rowNumbers(values []float64, firstRow int) ([]int64, error) {
	rows := make([]int64, len(values))
	for i, v := range values {
		if math.IsNaN(v) && firstRow == 1 { // This is R's NA.
			v = float64(framework.NoPartner + firstRow)
		}
		if v != math.Trunc(v) || math.Abs(v) > 1<<53 {
			return nil, fmt.Errorf("the permutation holds %v, which is no row number", v)
		}
		rows[i] = int64(v) - int64(firstRow)
	}
	return rows, nil
}
