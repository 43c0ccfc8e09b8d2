package assign

import "gonum.org/v1/gonum/mat"

// arrange puts both sides in the order of their trees, in which neighbours are close in memory too.
func (p *problem) arrange(leftWeights, rightWeights []float64) {
	p.left.former, p.left.nodes = splitUp(p.left.rows, leftWeights, leafSize, 1)
	p.right.former, p.right.nodes = splitUp(p.right.rows, rightWeights, leafSize, 1)
	rowAt, colAt := inverse(p.left.former), inverse(p.right.former)
	p.moveSparse(func(row, col int) (int, int) { return int(rowAt[row]), int(colAt[col]) })
	if p.merged.of != nil {
		p.merged = groups{of: picked(colAt, p.merged.of), sizes: picked(p.merged.sizes, p.right.former)}
	}
}

// givenPlace is where a row stood before any arranging.
func (f *factor) givenPlace(row int32) int {
	if f.former == nil {
		return int(row)
	}
	return int(f.former[row])
}

// columnsOfGiven returns the column that stands for each row of the right as it was given.
func (p *problem) columnsOfGiven() []int32 {
	if p.merged.of != nil {
		return p.merged.of
	}
	columns := make([]int32, p.width)
	for col := range int32(p.width) {
		columns[p.right.givenPlace(col)] = col
	}
	return columns
}

func inverse[I int | int32](order []I) []I {
	places := make([]I, len(order))
	for place, former := range order {
		places[former] = I(place)
	}
	return places
}

// picked returns the values at the given places.
func picked[T any, I int | int32](values []T, places []I) []T {
	chosen := make([]T, len(places))
	for t, place := range places {
		chosen[t] = values[place]
	}
	return chosen
}

// pickedRows returns the rows of m at the given places.
func pickedRows[I int | int32](m *mat.Dense, places []I) *mat.Dense {
	chosen := mat.NewDense(len(places), m.RawMatrix().Cols, nil)
	for t, place := range places {
		chosen.SetRow(t, m.RawRowView(int(place)))
	}
	return chosen
}
