package assign

import (
	"context"
	"math"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// line matches sorted values y to as many of the sorted values f, with the least sum of
// squared distances. Some optimum keeps the order, so it is a sequence of runs.
type line struct {
	y, f []kernel.Indexed
	runs []run
}

// run is consecutive rows that hold consecutive columns, with a vacancy on either side.
type run struct {
	first  int     // its first row
	offset int     // row i holds column i + offset
	cost   float64 // of moving every row one column down
}

// matchOnLine minimises Σᵢ (y[i] − f[perm[i]])² where y is the shorter. It adds the rows in
// rising order, each by a shortest augmenting path. On a line only two paths can be
// shortest: the row goes after the last run, or pushes that run down by one column.
func matchOnLine(ctx context.Context, y, f []float64) ([]int, error) {
	l := line{y: kernel.Sorted(y), f: kernel.Sorted(f)}
	above := 0 // This is the first column at or above the row, or else the last.
	for i, row := range l.y {
		if i%cancelPeriod == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		for above < len(f)-1 && l.f[above].Value < row.Value {
			above++
		}
		nearest := above
		if l.stepDown(i, above) < 0 {
			nearest--
		}
		l.add(i, nearest)
	}

	perm := make([]int, len(y))
	end := len(y)
	for t := len(l.runs) - 1; t >= 0; t-- {
		r := l.runs[t]
		for i := r.first; i < end; i++ {
			perm[l.y[i].Index] = l.f[i+r.offset].Index
		}
		end = r.first
	}
	return perm, nil
}

// add places row i, which is above all the rows placed so far.
func (l *line) add(i, nearest int) {
	if len(l.runs) == 0 || nearest > i+l.runs[len(l.runs)-1].offset {
		l.runs = append(l.runs, run{first: i, offset: nearest - i, cost: l.stepDown(i, nearest)})
		return
	}
	last := &l.runs[len(l.runs)-1]
	if i+last.offset < len(l.f) {
		last.cost += l.stepDown(i, i+last.offset)
		if last.cost >= 0 {
			return
		}
	}
	last.offset--
	last.cost = 0
	for row := last.first; row <= i; row++ {
		last.cost += l.stepDown(row, row+last.offset)
	}
	if len(l.runs) > 1 {
		before := &l.runs[len(l.runs)-2]
		if before.offset == last.offset { // The vacancy between them has closed.
			before.cost += last.cost
			l.runs = l.runs[:len(l.runs)-1]
		}
	}
}

// stepDown is the cost of moving row i from column j to column j − 1. As a product of
// differences it keeps its digits however close the values are.
func (l *line) stepDown(i, j int) float64 {
	if j == 0 {
		return math.Inf(1)
	}
	y := l.y[i].Value
	from, to := l.f[j].Value, l.f[j-1].Value
	return (from - to) * ((y - from) + (y - to))
}
