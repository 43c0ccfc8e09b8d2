package assign

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/internal/kernel"
)

// workPerRow is what a row of a small part costs, in multiplications. It was set by trial.
const workPerRow = 1 << 11

// method is solveFrom or matchFrom.
type method func(context.Context, Scores, *memory) ([]int, error)

// run applies a method to each part. It starts from what the Matcher remembers, unless that is nil.
func (p *Partition) run(ctx context.Context, scores Scores, solve method, last *Matcher) ([]int, error) {
	if p == nil {
		return solve(ctx, scores, last.memoryOf(0))
	}
	if err := scores.validate(); err != nil {
		return nil, err
	}
	left, right := scores.Left.RawMatrix().Rows, scores.Right.RawMatrix().Rows
	if right != p.n || left > right {
		return nil, fmt.Errorf("assign: the partition has %d rows, but Left has %d and Right %d", p.n, left, right)
	}
	perm := Identity(left)
	sparse := p.split(scores.Sparse)
	workers := make([]worker, kernel.Threads())
	kernel.Parallel(len(p.parts), p.n*workPerRow, len(workers), func(thread, part int) {
		w := &workers[thread]
		if w.err == nil && part%cancelPeriod == 0 {
			w.err = ctx.Err()
		}
		rows := p.parts[part]
		present, _ := slices.BinarySearch(rows, left)
		if w.err != nil || present == 0 || len(rows) == 1 {
			return
		}
		own := Scores{gather(&w.left, scores.Left, rows[:present]), gather(&w.right, scores.Right, rows), sparse[part]}
		places := w.small.solve(own)
		if places == nil {
			places, w.err = solve(ctx, own, last.memoryOf(part))
		}
		for i, j := range places {
			perm[rows[i]] = rows[j]
		}
	})
	for thread := range workers {
		if err := workers[thread].err; err != nil {
			// A part would name a faulty value by its own numbering.
			return nil, cmp.Or(checkFinite("Left", scores.Left), checkFinite("Right", scores.Right), err)
		}
	}
	return perm, ctx.Err()
}

// split gives each part its own entries, numbered by its rows.
func (p *Partition) split(entries []Entry) [][]Entry {
	byPart := make([][]Entry, len(p.parts))
	if len(entries) == 0 {
		return byPart
	}
	type place struct{ part, index int }
	places := make([]place, p.n)
	for part, rows := range p.parts {
		for index, row := range rows {
			places[row] = place{part, index}
		}
	}
	for _, e := range entries {
		from, to := places[e.Row], places[e.Col]
		if from.part != to.part {
			continue
		}
		if byPart[from.part] == nil {
			byPart[from.part] = make([]Entry, 0, len(p.parts[from.part]))
		}
		byPart[from.part] = append(byPart[from.part], Entry{Row: from.index, Col: to.index, Value: e.Value})
	}
	return byPart
}

// worker is one thread's memory, and its first error.
type worker struct {
	left, right []float64
	small       small
	err         error
}

// gather returns some rows of m, one after another. Unless they lie so already, it copies them
// into a buffer, which it may replace.
func gather(buffer *[]float64, m *mat.Dense, rows []int) *mat.Dense {
	raw := m.RawMatrix()
	k := raw.Cols
	first, last := rows[0], rows[len(rows)-1]
	if raw.Stride == k && last-first+1 == len(rows) {
		return mat.NewDense(len(rows), k, raw.Data[first*k:(last+1)*k])
	}
	*buffer = resize(*buffer, len(rows)*k)
	for t, row := range rows {
		copy((*buffer)[t*k:], m.RawRowView(row))
	}
	return mat.NewDense(len(rows), k, *buffer)
}
