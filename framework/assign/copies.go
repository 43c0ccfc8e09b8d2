package assign

import (
	"math"
	"slices"
)

// fewCopies is the number of copies up to which merging is not worth a second start:
// so few cannot fill a shortlist with ties.
const fewCopies = capacity / 2

// groups sorts the rows of one factor into sets of exact copies.
type groups struct {
	of    []int32 // by row; groups are numbered in the order of their first rows
	sizes []int32
}

// findCopies groups equal rows of length k. A row that the sparse term touches has
// scores of its own, so it stays alone; index says which row an entry touches.
func findCopies(rows []float64, k int, sparse []Entry, index func(Entry) int) groups {
	n := len(rows) / k
	g := groups{of: make([]int32, n), sizes: make([]int32, 0, n)}
	touched := make([]bool, n)
	for _, e := range sparse {
		touched[index(e)] = true
	}
	// The table holds each group's first row, by open addressing.
	table := slices.Repeat([]int32{unassigned}, 2*n)
	for i := range n {
		if !touched[i] {
			row := rows[i*k:][:k]
			at := hashSlot(row, len(table))
			for table[at] != unassigned && !slices.Equal(row, rows[int(table[at])*k:][:k]) {
				at = (at + 1) % len(table)
			}
			if table[at] != unassigned {
				g.of[i] = g.of[table[at]]
				g.sizes[g.of[i]]++
				continue
			}
			table[at] = int32(i)
		}
		g.of[i] = int32(len(g.sizes))
		g.sizes = append(g.sizes, 1)
	}
	return g
}

// golden is 2⁶⁴ over the golden ratio.
const golden = 0x9e3779b97f4a7c15

// hashSlot maps a row to one of so many slots, by Fibonacci hashing.
func hashSlot(row []float64, slots int) int {
	var hash uint64
	for _, v := range row {
		bits := math.Float64bits(v + 0) // Adding 0 turns −0 into 0.
		hash = 9*hash + (bits ^ bits>>32)
	}
	return int((hash * golden >> 32) * uint64(slots) >> 32)
}

// mergeCopies makes one column of each set of copies, on the side where that helps
// more. It reports false, and changes nothing, if they are too few to matter.
func (p *problem) mergeCopies() bool {
	byRow := findCopies(p.left.rows, p.k, p.sparse, func(e Entry) int { return e.Row })
	merged := findCopies(p.right.rows, p.k, p.sparse, func(e Entry) int { return e.Col })
	transpose := p.prefersRows(byRow, merged)
	if transpose {
		merged = byRow
	}
	if len(merged.sizes) >= p.width-fewCopies {
		return false
	}
	if transpose {
		p.transpose()
	}
	for j, col := range merged.of {
		copy(p.rightRow(int(col)), p.rightRow(j))
	}
	p.cols = len(merged.sizes)
	p.merged = merged
	p.right.rows = p.right.rows[:p.cols*p.k]
	p.moveSparse(func(row, col int) (int, int) { return row, int(merged.of[col]) })
	return true
}

func (p *problem) mostlyCopies() bool { return 2*p.cols <= p.width }

// prefersRows reports whether merging the rows, as columns of the transpose, is better than
// merging the columns.
func (p *problem) prefersRows(byRow, byCol groups) bool {
	switch {
	case p.n < p.width: // The transpose would have too many rows.
		return false
	case p.hasPadding: // The padding is one huge set, which a count of the sets would overlook.
		return rivalry(byCol, byRow) < rivalry(byRow, byCol)
	default:
		return len(byRow.sizes) < len(byCol.sizes)
	}
}

// rivalry estimates the work of placing rows whose copies stay unmerged. Each row has to get
// past the columns that its copies took, and each time scans all the columns.
func rivalry(rows, cols groups) (work float64) {
	columns := float64(len(cols.sizes))
	for _, size := range rows.sizes {
		work += float64(size) * min(float64(size), columns) * columns
	}
	return work
}

// permutation reads the answer off the seats, which it empties. Each copy of a merged
// column gets the next of that column's rows.
func (s *solver) permutation() []int {
	perm := make([]int, s.n)
	for j, col := range s.columnsOfGiven() {
		taken := s.taken(col)
		if len(taken) == 0 {
			continue
		}
		row := s.left.givenPlace(taken[0].row)
		s.vacant[col]++
		if s.transposed {
			perm[j] = row
		} else {
			perm[row] = j
		}
	}
	return perm
}
