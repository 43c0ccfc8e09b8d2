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

// partSolver solves one part, whose rows are numbered from 0.
type partSolver func(*worker, Scores) ([]int, error)

// eachPart is run for scores that may be faulty. A part would name a faulty value by its own numbering.
func (p *Partition) eachPart(ctx context.Context, scores Scores, solve partSolver) ([]int, error) {
	if err := scores.validate(); err != nil {
		return nil, err
	}
	perm, err := p.run(ctx, scores, solve)
	if err != nil {
		return nil, cmp.Or(checkFinite("Left", scores.Left), checkFinite("Right", scores.Right), err)
	}
	return perm, nil
}

func (p *Partition) run(ctx context.Context, scores Scores, solve partSolver) ([]int, error) {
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
		w.memory = p.memories[part]
		w.solve(perm, p.parts[part], Scores{scores.Left, scores.Right, sparse[part]}, solve)
	})
	for thread := range workers {
		if err := workers[thread].err; err != nil {
			return nil, err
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
	left, right, fitted []float64
	small               small
	memory              *memory // the current part's, or nil
	err                 error
}

// solve takes whole factors with the part's own sparse term, and writes the part's entries of perm.
func (w *worker) solve(perm, rows []int, scores Scores, solve partSolver) {
	present, _ := slices.BinarySearch(rows, len(perm))
	if w.err != nil || present == 0 || len(rows) == 1 {
		return
	}
	scores.Left = gather(&w.left, scores.Left, rows[:present])
	scores.Right = gather(&w.right, scores.Right, rows)
	var own []int
	own, w.err = solve(w, scores)
	for i, j := range own {
		perm[rows[i]] = rows[j]
	}
}

// fit returns X·B, which is valid until the next call.
func (w *worker) fit(x, b *mat.Dense) *mat.Dense {
	n, m := x.RawMatrix().Rows, b.RawMatrix().Cols
	w.fitted = filled(w.fitted, n*m, 0)
	fitted := mat.NewDense(n, m, w.fitted)
	kernel.MulAdd(kernel.View(fitted), kernel.View(x), kernel.View(b), 1)
	return fitted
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
