package assign

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A score is rounded in proportion to its size, which grows with the square of the distance from the
// centre. So in a tight cluster far from the centre, rounding may decide between neighbours. Such
// a cluster is solved again as a problem of its own, which has its own centre.
const (
	// nearTie is a gap between profits, relative to their size, that is well above any rounding.
	nearTie = 0x1p-40
	// A cluster is solved again if its own scores are so small beside the whole's that half the digits were lost.
	lostDigits = 0x1p-26
	// Rows are set apart by a gap of this share of their extent. In what is not yet such a cluster, its
	// square is still over 200 times the rounding.
	clusterGap = 0x1p-9
)

// doubt is a row whose column rounding may have decided, with the size of the numbers that did.
type doubt struct {
	row  int
	size float64
}

// doubts lists the rows of a solved problem that have another column nearly as profitable as their own.
// Any cycle that would improve the answer passes through these alone. They are columns if it is transposed.
func (s *solver) doubts() (doubts []doubt) {
	if !s.hasCloseColumns() {
		return nil
	}
	for row := range int32(s.n) {
		own, list := s.column[row], &s.lists[row]
		size := math.Abs(s.held[row]) + math.Abs(s.prices[own])
		enough := s.profit(row) - nearTie*size
		tied := list.bound >= enough
		for t, j := range list.cols[:list.count] {
			tied = tied || j != own && list.scores[t]-s.prices[j] >= enough
		}
		if tied {
			doubts = append(doubts, doubt{s.left.givenPlace(row), size})
		}
	}
	return doubts
}

// refinement improves an assignment in place.
type refinement struct {
	Scores
	perm []int
	// The scales bring each factor near 1, and the doubts' sizes are in those units.
	leftScale, rightScale float64
}

// points are the rows of the left, or those of the right by the row that holds each.
type points struct {
	vector func(row int) []float64
	scale  float64
}

// refine rearranges the columns within each cluster: first of the columns, and then of the rows, which
// differ where some rows must take columns far away.
func (r refinement) refine(ctx context.Context, doubts []doubt) error {
	held := func(row int) []float64 { return r.Right.RawRowView(r.perm[row]) }
	left, right := points{r.Left.RawRowView, r.leftScale}, points{held, r.rightScale}
	for _, pair := range [][2]points{{right, left}, {left, right}} {
		for _, rows := range findTight(doubts, pair[0], pair[1], 0) {
			if len(rows) == r.Right.RawMatrix().Rows {
				continue // It has been solved around its own centre.
			}
			cols := picked(r.perm, rows)
			part := Scores{pickedRows(r.Left, rows), pickedRows(r.Right, cols), within(r.Sparse, rows, cols)}
			own, err := Solve(ctx, part)
			if err != nil {
				return err
			}
			r.assign(rows, cols, own)
		}
	}
	return nil
}

func (r refinement) assign(rows, cols, own []int) {
	for t, row := range rows {
		r.perm[row] = cols[own[t]]
	}
}

// within returns the entries among some rows and columns, numbered by their places in those lists.
func within(entries []Entry, rows, cols []int) (kept []Entry) {
	if len(entries) == 0 {
		return nil
	}
	rowAt, colAt := map[int]int{}, map[int]int{}
	for t := range rows {
		rowAt[rows[t]], colAt[cols[t]] = t, t
	}
	for _, e := range entries {
		row, hasRow := rowAt[e.Row]
		col, hasCol := colAt[e.Col]
		if hasRow && hasCol {
			kept = append(kept, Entry{row, col, e.Value})
		}
	}
	return kept
}

// findTight cuts the doubts at wide gaps on one side, again and again, and returns the groups that
// have lost their digits. It reorders the doubts. They were cut from a group of the given extent, or 0.
func findTight(doubts []doubt, own, other points, cutFrom float64) (groups [][]int) {
	if len(doubts) < 2 {
		return nil
	}
	extents := own.extents(doubts)
	widest := slices.Max(extents)
	if widest == 0 { // Copies may go in any order.
		return nil
	}
	otherWidest := slices.Max(other.extents(doubts))
	size := slices.MaxFunc(doubts, func(a, b doubt) int { return cmp.Compare(a.size, b.size) }).size
	// A cluster on this side alone counts too, since its own solution finds any on the other.
	tight := widest*otherWidest < lostDigits*size || widest*widest < lostDigits*cutFrom*cutFrom
	count := float64(len(doubts))
	betweenNeighbours := widest / count * min(widest, otherWidest) / count
	if tight && betweenNeighbours < nearTie*size {
		return [][]int{rowsOf(doubts)}
	}
	for _, run := range own.cut(doubts, extents) {
		groups = append(groups, findTight(run, own, other, widest)...)
	}
	return groups
}

// everyRow puts all the rows of m in doubt.
func everyRow(m *mat.Dense) []doubt {
	all := make([]doubt, m.RawMatrix().Rows)
	for row := range all {
		all[row].row = row
	}
	return all
}

func rowsOf(doubts []doubt) []int {
	rows := make([]int, len(doubts))
	for t, d := range doubts {
		rows[t] = d.row
	}
	return rows
}

// extents has each coordinate's range.
func (s points) extents(doubts []doubt) []float64 {
	low := slices.Clone(s.vector(doubts[0].row))
	high := slices.Clone(low)
	for _, d := range doubts[1:] {
		for c, v := range s.vector(d.row) {
			if v < low[c] {
				low[c] = v
			} else if v > high[c] {
				high[c] = v
			}
		}
	}
	for c := range high {
		high[c] = s.scale*high[c] - s.scale*low[c]
	}
	return high
}

// cut splits the doubts along the widest coordinate that has a gap. It returns nil if none has.
func (s points) cut(doubts []doubt, extents []float64) (runs [][]doubt) {
	gap := clusterGap * slices.Max(extents)
	for c := floats.MaxIdx(extents); extents[c] > gap; c = floats.MaxIdx(extents) {
		extents[c] = 0
		at := func(d doubt) float64 { return s.scale * s.vector(d.row)[c] }
		slices.SortFunc(doubts, func(a, b doubt) int { return cmp.Compare(at(a), at(b)) })
		first := 0
		for t := 1; t < len(doubts); t++ {
			if at(doubts[t])-at(doubts[t-1]) > gap {
				runs = append(runs, doubts[first:t])
				first = t
			}
		}
		if first > 0 {
			return append(runs, doubts[first:])
		}
	}
	return nil
}

// refineRectangle is for a [Match] with spare columns. The rows that hold any of a cluster of columns
// first choose again among them all.
func refineRectangle(ctx context.Context, y, f *mat.Dense, perm []int) error {
	scale := math.Ldexp(1, -max(exponent(largest(y)), exponent(largest(f))))
	columns := points{f.RawRowView, scale}
	all := everyRow(f)
	extent := slices.Max(columns.extents(all))
	for col := range all {
		all[col].size = extent * extent
	}
	holders := filled(nil, len(all), unassigned)
	for row, col := range perm {
		holders[col] = row
	}
	r := refinement{Scores{Left: y, Right: f}, perm, scale, scale}
	var doubts []doubt
	for _, cluster := range findTight(all, columns, columns, 0) {
		var rows, spare []int
		for _, col := range cluster {
			if holders[col] == unassigned {
				spare = append(spare, col)
			} else {
				rows = append(rows, holders[col])
				doubts = append(doubts, doubt{holders[col], extent * extent})
			}
		}
		if rows == nil {
			continue
		}
		cols := append(picked(r.perm, rows), spare...)
		own, err := Match(ctx, pickedRows(y, rows), pickedRows(f, cols))
		if err != nil {
			return err
		}
		r.assign(rows, cols, own)
	}
	return r.refine(ctx, doubts)
}
