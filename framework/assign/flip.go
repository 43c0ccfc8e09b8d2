package assign

import "math"

// canFlip reports whether the problem is square, with one seat in each column.
func (p *problem) canFlip() bool { return p.n == p.cols }

// flip exchanges the parts of rows and columns. The rows' profits become the prices, and every
// pair stays together.
//
// Prices only rise, so the only way to fill a column that is too dear is to raise all the others.
// After a flip, that column bids for a row instead.
func (s *solver) flip() error {
	if err := s.scan(s.free, easyRank, 0); err != nil {
		return err
	}
	profits := make([]float64, s.n)
	partners := filled(nil, s.n, int32(unassigned))
	held := make([]float64, s.n)
	for row := range int32(s.n) {
		_, profits[row] = s.favourite(row)
		if col := s.column[row]; col != unassigned {
			partners[col], held[col] = row, s.held[row]
		}
	}
	s.transpose()
	s.reset(s.n, s.cols, nil)
	s.free = s.free[:0]
	for row, col := range partners {
		s.lists[row].forget()
		if col == unassigned {
			s.free = append(s.free, int32(row))
		} else {
			s.place(int32(row), col, s.takeVacancy(col), held[row])
		}
	}
	s.loadIndex(profits)
	return nil
}

// favourite returns the column that a row holds, or else the best on its list, with its profit there.
func (s *solver) favourite(row int32) (col int32, profit float64) {
	if s.column[row] != unassigned {
		return s.column[row], s.profit(row)
	}
	list := &s.lists[row]
	profit = math.Inf(-1)
	for t, j := range list.cols[:list.count] {
		if other := list.scores[t] - s.prices[j]; other > profit {
			col, profit = j, other
		}
	}
	return col, profit
}
