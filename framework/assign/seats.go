package assign

// seats records which rows hold which columns. Columns that are copies of each
// other are one column with several seats; otherwise their ties would fill every
// shortlist. A column's vacant seats come first, and the others are a heap by bid.
type seats struct {
	first  []int32 // column j has seats first[j] to first[j+1]−1
	vacant []int32 // by column
	seats  []seat

	column []int32   // by row
	seatOf []int32   // by row
	held   []float64 // each row's score in its column
}

type seat struct {
	row int32
	bid float64
}

// reset empties every seat. Copies holds each column's count; nil means one each.
func (s *seats) reset(n, cols int, copies []int32) {
	s.first = resize(s.first, cols+1)
	s.vacant = filled(s.vacant, cols, 1)
	s.column = filled(s.column, n, unassigned)
	s.seatOf = resize(s.seatOf, n)
	s.held = resize(s.held, n)
	copy(s.vacant, copies)
	s.first[0] = 0
	for j, count := range s.vacant {
		s.first[j+1] = s.first[j] + count
	}
	s.seats = resize(s.seats, int(s.first[cols]))
}

// taken returns the column's occupied seats.
func (s *seats) taken(col int32) []seat { return s.seats[s.first[col]+s.vacant[col] : s.first[col+1]] }

// takeVacancy returns a vacant seat of the column, for the caller to fill.
func (s *seats) takeVacancy(col int32) int32 {
	s.vacant[col]--
	return s.first[col] + s.vacant[col]
}

// place puts the row in a seat of the column, where it has this score.
func (s *seats) place(row, col, at int32, score float64) {
	s.seats[at].row = row
	s.column[row] = col
	s.seatOf[row] = at
	s.held[row] = score
}

// leave frees the row's seat. Afterwards the column's bids are no heap.
func (s *seats) leave(row int32) {
	col := s.column[row]
	front := s.seats[s.first[col]+s.vacant[col]]
	at := s.seatOf[row]
	s.seats[at] = front
	s.seatOf[front.row] = at
	s.vacant[col]++
	s.column[row] = unassigned
}

// outbid seats the row, in a vacancy or else in place of the lowest bidder.
func (s *seats) outbid(row, col int32, score, bid float64) (loser int32) {
	first, end := s.first[col], s.first[col+1]
	at := first
	loser = unassigned
	if s.vacant[col] > 0 {
		at = s.takeVacancy(col)
	} else {
		loser = s.seats[at].row
		s.column[loser] = unassigned
	}
	// The new bid sinks to its place in the heap.
	for child := 2*at - first + 1; child < end; child = 2*at - first + 1 {
		if child+1 < end && s.seats[child+1].bid < s.seats[child].bid {
			child++
		}
		if s.seats[child].bid >= bid {
			break
		}
		s.seats[at] = s.seats[child]
		s.seatOf[s.seats[at].row] = at
		at = child
	}
	s.place(row, col, at, score)
	s.seats[at].bid = bid
	return loser
}
