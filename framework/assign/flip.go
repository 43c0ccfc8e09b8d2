package assign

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
		if col := s.column[row]; col == unassigned {
			profits[row] = s.bestListed(row)
			if s.scansTree() { // A column on its list will want it.
				copy(s.tree.bidder(int(row)), s.rightRow(int(s.lists[row].cols[0])))
			}
		} else {
			profits[row] = s.profit(row)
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
