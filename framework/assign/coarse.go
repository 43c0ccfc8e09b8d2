package assign

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// These constants affect only the speed. They were set by trial.
const (
	// groupSize is the number of rows that one row of the coarser problem stands for.
	groupSize = 4
	// A problem of up to leastCoarsened rows is not made coarser.
	leastCoarsened = 400
	// coarseStep is the first step from a coarser problem's prices, and roughStep is that problem's last.
	coarseStep = 2.4
	roughStep  = 0.3
)

// coarsePrices returns starting prices from a smaller problem, whose rows and columns are the means
// of groups of neighbours. A column gets its group's price, continued along a parabola.
func (s *solver) coarsePrices() ([]float64, error) {
	rows, columns, colOf := s.sides()
	left, _ := groupMeans(rows, s.filter.down)
	right, groupOf := groupMeans(columns, s.filter.up)
	coarse := solvers.Get().(*solver)
	defer coarse.release()
	coarse.ctx = s.ctx
	coarse.load(Scores{Left: left, Right: right})
	if err := coarse.approximate(); err != nil {
		return nil, err
	}
	groupPrices, slopes, err := coarse.tangents()
	if err != nil {
		return nil, err
	}
	prices := make([]float64, s.cols)
	for j, col := range colOf {
		group := int(groupOf[j])
		prices[col] = groupPrices[group]
		for c, up := range s.filter.up {
			gap := columns.At(j, c) - right.At(group, c)
			prices[col] += gap * (slopes.At(group, c) + gap*up*up/2)
		}
	}
	return s.usable(prices), nil
}

// approximate brings a loaded problem's prices close enough to start a finer one.
func (s *solver) approximate() error {
	s.plantTree()
	if err := s.begin(); err != nil {
		return err
	}
	return s.spreadOut(roughStep)
}

// tangents returns each column's price in the scores as given, and the slope of the prices there,
// which is a row that wants the column.
func (s *solver) tangents() (prices []float64, slopes *mat.Dense, err error) {
	prices = make([]float64, s.width)
	slopes = mat.NewDense(s.width, s.k, nil)
	if !s.transposed {
		s.fitBowls()
		for j, col := range s.columnsOfGiven() {
			prices[j] = s.givenPrice(int(col), s.prices[col])
			floats.AddTo(slopes.RawRowView(j), s.tree.suitor(int(col)), s.left.centre)
		}
		slopes.Scale(1/s.left.scale, slopes)
		return prices, slopes, nil
	}
	if err := s.scan(s.free, easyRank, 0); err != nil {
		return nil, nil, err
	}
	for row := range int32(s.n) {
		j := s.left.givenPlace(row)
		col, profit := s.favourite(row)
		prices[j] = (profit + dot(s.right.centre, s.leftRow(int(row)))) / (s.left.scale * s.right.scale)
		floats.AddTo(slopes.RawRowView(j), s.rightRow(int(col)), s.right.centre)
	}
	slopes.Scale(1/s.right.scale, slopes)
	return prices, slopes, nil
}

// groupMeans divides the points into groups of neighbours.
func groupMeans(points *mat.Dense, weights []float64) (means *mat.Dense, groupOf []int32) {
	n, k := points.Dims()
	sorted := slices.Clone(points.RawMatrix().Data)
	order, nodes := splitUp(sorted, weights, groupSize, groupSize)
	means = mat.NewDense((n+groupSize-1)/groupSize, k, nil)
	groupOf = make([]int32, n)
	for _, leaf := range nodes {
		if !leaf.isLeaf() {
			continue
		}
		group := leaf.first / int32(groupSize)
		for i := leaf.first; i < leaf.end; i++ {
			groupOf[order[i]] = group
			floats.AddScaled(means.RawRowView(int(group)), 1/float64(leaf.size()), sorted[int(i)*k:][:k])
		}
	}
	return means, groupOf
}
