package assign

import (
	"context"
	"slices"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// stepPerLoss is the first step from remembered prices, over what a row would lose by keeping its
// column. It was set by trial.
const stepPerLoss = 3

// memory is what a hard problem leaves for the next, in which Left has much the same rows.
// A nil memory keeps nothing.
type memory struct {
	perm []int
	// residuals has, for each row of Left as a column of the transpose, its price less its usual
	// starting price. They are in units of a typical score, and so outlast a change of scale.
	residuals []float64
}

func (m *memory) serves(rows int) bool { return m != nil && len(m.residuals) == rows }

func (m *memory) keep(perm []int, residuals []float64) {
	if m != nil {
		m.perm, m.residuals = slices.Clone(perm), residuals
	}
}

// residualsFor returns those of a solved problem, or nil if they are of no use.
func (s *solver) residualsFor(m *memory) ([]float64, error) {
	if m == nil || !s.hadAuction || !s.canFlip() {
		return nil, nil
	}
	if !s.transposed {
		if err := s.flip(); err != nil {
			return nil, err
		}
	}
	usual := s.usualPrices()
	residuals := make([]float64, s.cols)
	unit := s.typicalScore()
	for col, price := range s.prices {
		residuals[s.right.givenPlace(int32(col))] = (price - usual[col]) / unit
	}
	return residuals, nil
}

// usualPrices returns the usual starting prices. It leaves the filter at those, and not at the solver's.
func (s *solver) usualPrices() []float64 {
	prices := make([]float64, s.cols)
	s.filter.load(&s.problem, prices)
	return prices
}

// solveAgain numbers the columns by the rows that last had them. A tie then keeps a row where it was, so
// that rounds of matching and refitting come to an end.
func (s *solver) solveAgain(ctx context.Context, scores Scores, last *memory) ([]int, error) {
	before := last.perm
	renumbered := scores.withColumns(before)
	s.load(renumbered)
	if err := s.resume(ctx, last.residuals); err != nil {
		return nil, err
	}
	perm, err := s.conclude(renumbered, last)
	if err != nil {
		return nil, err
	}
	for i, j := range perm {
		perm[i] = before[j]
	}
	s.load(scores)
	s.settleTies(scores, perm)
	last.keep(perm, last.residuals)
	return perm, nil
}

// withColumns returns the scores whose column j is column order[j] of these.
func (s Scores) withColumns(order []int) Scores {
	places := inverse(order)
	sparse := slices.Clone(s.Sparse)
	for t, e := range sparse {
		sparse[t].Col = places[e.Col]
	}
	return Scores{Left: s.Left, Right: pickedRows(s.Right, order), Sparse: sparse}
}

// resume is solve from remembered prices, with each row in the column of its own number.
func (s *solver) resume(ctx context.Context, residuals []float64) error {
	s.transpose()
	s.prepare(ctx)
	prices := s.recall(residuals)
	if prices == nil {
		return s.solvePrepared()
	}
	if err := s.beginAt(prices); err != nil {
		return err
	}
	step := max(stepPerLoss*s.seatInPlace()/s.scoreGap(), lastStep)
	if err := s.auction(step, lastStep); err != nil {
		return err
	}
	return s.finish()
}

// recall returns starting prices, or nil if the residuals do not suit this problem.
func (s *solver) recall(residuals []float64) []float64 {
	if !s.canFlip() {
		return nil
	}
	prices := s.usualPrices()
	unit := s.typicalScore()
	for col := range prices {
		prices[col] += unit * residuals[s.right.givenPlace(int32(col))]
	}
	return s.usable(prices)
}

// seatInPlace gives each row the column of its own number, and returns what a row loses by that on average.
func (s *solver) seatInPlace() (loss float64) {
	s.reset(s.n, s.cols, nil)
	s.free = s.free[:0]
	colOf := s.columnsOfGiven()
	for row := range int32(s.n) {
		col := colOf[s.left.givenPlace(row)]
		score := kernel.Dot(s.leftRow(int(row)), s.rightRow(int(col))) + s.sparseAt(int(row), int(col))
		s.place(row, col, s.takeVacancy(col), score)
		loss += max(0, s.bestListed(row)-s.profit(row))
	}
	return loss / float64(s.n)
}
