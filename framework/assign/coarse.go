package assign

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// These constants affect only the speed. They were set by trial.
const (
	// groupSize is the number of rows that one row of the coarser problem stands for.
	groupSize = 4
	// A problem of up to leastCoarsened rows is not made coarser.
	leastCoarsened = 400
	// coarseStep is the first step from a coarser problem's prices at rank 4, in score gaps.
	coarseStep = 0.14
)

// coarsePrices returns starting prices from a smaller problem, whose rows and columns are the means
// of groups of neighbours. A column gets its group's price, continued along a parabola.
// The tree learns which row would want each column.
func (s *solver) coarsePrices() ([]float64, error) {
	rows, columns, colOf := s.sides()
	left, _ := groupMeans(rows, s.filter.down)
	right, groupOf := groupMeans(columns, s.filter.up)
	coarse := solvers.Get().(*solver)
	defer coarse.release()
	coarse.ctx = s.ctx
	coarse.load(Scores{Left: left, Right: right})
	coarse.plantTree()
	if err := coarse.solvePrepared(); err != nil {
		return nil, err
	}
	groupPrices := coarse.givenPrices()
	// At a column, the slope of the prices is the row that holds it.
	slopes := pickedRows(left, inverse(coarse.permutation()))
	prices := make([]float64, s.cols)
	for j, col := range colOf {
		group := groupOf[j]
		prices[col] = groupPrices[group]
		copy(s.tree.bidder(int(col)), slopes.RawRowView(group))
		for c, up := range s.filter.up {
			gap := columns.At(j, c) - right.At(group, c)
			prices[col] += gap * (slopes.At(group, c) + gap*up*up/2)
		}
	}
	return s.usable(prices), nil
}

// givenPrices returns the price of each column of a solved problem, in the scores as they were given.
func (s *solver) givenPrices() []float64 {
	prices := make([]float64, s.width)
	if !s.transposed {
		for j, col := range s.columnsOfGiven() {
			prices[j] = s.givenPrice(int(col), s.prices[col])
		}
		return prices
	}
	for row := range int32(s.n) {
		profit := s.profit(row) + kernel.Dot(s.right.centre, s.leftRow(int(row)))
		prices[s.left.givenPlace(row)] = profit / (s.left.scale * s.right.scale)
	}
	return prices
}

// groupMeans divides the points into groups of neighbours.
func groupMeans(points *mat.Dense, weights []float64) (means *mat.Dense, groupOf []int) {
	n, k := points.Dims()
	order, _ := splitUp(slices.Clone(points.RawMatrix().Data), weights, groupSize, groupSize)
	means = mat.NewDense((n+groupSize-1)/groupSize, k, nil)
	groupOf = make([]int, n)
	for place, point := range order {
		group := place / groupSize
		size := min(groupSize, n-group*groupSize)
		groupOf[point] = group
		floats.AddScaled(means.RawRowView(group), 1/float64(size), points.RawRowView(int(point)))
	}
	return means, groupOf
}
