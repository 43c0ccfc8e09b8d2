package assign

import (
	"math"
	"slices"
)

// groups sorts the rows of one factor into sets of exact copies.
type groups struct {
	of    []int32 // by row; groups are numbered in the order of their first rows
	sizes []int32
}

// findCopies keeps apart the rows that the sparse term touches.
func findCopies(rows []float64, k int, sparse []Entry, index func(Entry) int) groups {
	n := len(rows) / k
	g := groups{of: make([]int32, n)}
	touched := make([]bool, n)
	for _, e := range sparse {
		touched[index(e)] = true
	}
	table := slices.Repeat([]int32{unassigned}, 2*n) // open addressing, of first rows
	for i := range n {
		row, hash := rows[i*k:][:k], uint64(0)
		for _, v := range row {
			bits := math.Float64bits(v + 0)
			hash = 9*hash + (bits ^ bits>>32)
		}
		at := int((hash * 0x9e3779b97f4a7c15 >> 32) * uint64(len(table)) >> 32)
		for !touched[i] && table[at] != unassigned && !slices.Equal(row, rows[int(table[at])*k:][:k]) {
			at = (at + 1) % len(table)
		}
		if !touched[i] && table[at] != unassigned {
			g.of[i] = g.of[table[at]]
			g.sizes[g.of[i]]++
			continue
		}
		if g.of[i], g.sizes = int32(len(g.sizes)), append(g.sizes, 1); !touched[i] {
			table[at] = int32(i)
		}
	}
	return g
}

// mergeCopies makes one column of each set of copies, on the side that has more of
// them. It reports false, and changes nothing, if they are too few to matter.
func (p *problem) mergeCopies() bool {
	byRow := findCopies(p.left.rows, p.k, p.sparse, func(e Entry) int { return e.Row })
	merged := findCopies(p.right.rows, p.k, p.sparse, func(e Entry) int { return e.Col })
	if min(len(byRow.sizes), len(merged.sizes)) >= p.n-capacity/2 {
		return false
	}
	entries := slices.Clone(p.sparse)
	if p.transposed = len(byRow.sizes) < len(merged.sizes); p.transposed {
		p.left, p.right, merged = p.right, p.left, byRow
		for i, e := range entries {
			entries[i].Row, entries[i].Col = e.Col, e.Row
		}
	}
	for i, e := range entries {
		entries[i].Col = int(merged.of[e.Col])
	}
	for j, col := range merged.of {
		copy(p.rightRow(int(col)), p.rightRow(j))
	}
	p.cols, p.merged = len(merged.sizes), merged
	p.right.rows = p.right.rows[:p.cols*p.k]
	p.loadSparse(entries, 0)
	return true
}

// permutation undoes the merging.
func (s *solver) permutation() []int {
	perm := make([]int, s.n)
	for j := range perm {
		col := int32(j)
		if s.merged.of != nil {
			col = s.merged.of[j]
		}
		row := int(s.seats.seats[s.first[col]+s.vacant[col]].row)
		if s.vacant[col]++; s.transposed {
			perm[j] = row
		} else {
			perm[row] = j
		}
	}
	return perm
}
