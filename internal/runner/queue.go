package runner

import (
	"context"
	"iter"
	"slices"
	"sync"
)

// queue hands out jobs in the plan's order, but passes over those whose shared draw another worker
// is still making. It opens a batch only when no job is ready, so no more draws are held than there are workers.
type queue struct {
	// sharesDraw reports whether a batch is worth drawing before its jobs go out.
	sharesDraw func([]job) bool

	mu   sync.Mutex
	pull func() ([]job, bool)
	open []*batch
}

// batch is what is left of some jobs with the same parts.
type batch struct {
	jobs    []job
	drawing bool
}

// newQueue also returns the function that releases it.
func newQueue(batches iter.Seq[[]job], sharesDraw func([]job) bool) (*queue, func()) {
	pull, stop := iter.Pull(batches)
	return &queue{sharesDraw: sharesDraw, pull: pull}, stop
}

// jobs is for each worker to range over.
func (q *queue) jobs(ctx context.Context) iter.Seq[job] {
	return func(yield func(job) bool) {
		for ctx.Err() == nil {
			next, ok := q.next()
			if !ok || !yield(next) {
				return
			}
		}
	}
}

func (q *queue) next() (job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		if ready := slices.IndexFunc(q.open, func(b *batch) bool { return !b.drawing }); ready >= 0 {
			return q.take(ready), true
		}
		jobs, more := q.pull()
		switch {
		case more:
			q.add(jobs)
		case len(q.open) > 0: // There is nothing else to do, so this worker waits for a draw.
			return q.take(0), true
		default:
			return job{}, false
		}
	}
}

// add opens a batch, and lets other workers at the queue while it draws.
func (q *queue) add(jobs []job) {
	added := &batch{jobs: jobs, drawing: q.sharesDraw(jobs)}
	q.open = append(q.open, added)
	if added.drawing {
		q.mu.Unlock()
		jobs[0].parts()
		q.mu.Lock()
		added.drawing = false
	}
}

func (q *queue) take(index int) job {
	from := q.open[index]
	taken := from.jobs[0]
	from.jobs = from.jobs[1:]
	if len(from.jobs) == 0 {
		q.open = slices.Delete(q.open, index, index+1)
	}
	return taken
}
