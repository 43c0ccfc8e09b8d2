package runner

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/data/synth"
)

// workThrough has some workers do batches of these sizes, on a simulated clock. A job's trial is its place in
// the plan. It returns the jobs as they were begun, the time taken, and the most draws that were held at once.
func workThrough(t *testing.T, sizes []int, workers int, draw time.Duration, fit func() time.Duration) (order []int, took time.Duration, mostHeld int) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var batches [][]job
		var batchOf []int
		unfinished := map[int]int{}
		for i, size := range sizes {
			parts := sync.OnceValue(func() chan struct{} {
				mu.Lock()
				defer mu.Unlock()
				unfinished[i] = size
				mostHeld = max(mostHeld, len(unfinished))
				drawn := make(chan struct{})
				time.AfterFunc(draw, func() { close(drawn) })
				return drawn
			})
			batches = append(batches, nil)
			for range size {
				batches[i] = append(batches[i], job{trial: len(batchOf), parts: func() *synth.Parts { <-parts(); return nil }})
				batchOf = append(batchOf, i)
			}
		}
		queue, release := newQueue(slices.Values(batches), func(jobs []job) bool { return len(jobs) > 1 })
		defer release()
		start := time.Now()
		var group sync.WaitGroup
		for range workers {
			group.Go(func() {
				for j := range queue.jobs(t.Context()) {
					mu.Lock()
					order = append(order, j.trial)
					fitting := fit()
					mu.Unlock()
					j.parts()
					time.Sleep(fitting)
					mu.Lock()
					unfinished[batchOf[j.trial]]--
					if unfinished[batchOf[j.trial]] == 0 {
						delete(unfinished, batchOf[j.trial])
					}
					mu.Unlock()
				}
			})
		}
		group.Wait()
		took = time.Since(start)
	})
	return order, took, mostHeld
}

func TestEveryJobGoesOutOnceWithNoMoreDrawsHeldThanWorkers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var sizes, all []int
		for range rng.IntN(12) {
			sizes = append(sizes, 1+rng.IntN(6))
			for range sizes[len(sizes)-1] {
				all = append(all, len(all))
			}
		}
		workers := 1 + rng.IntN(8)
		moment := func() time.Duration { return time.Duration(1 + rng.IntN(100)) }
		order, _, held := workThrough(t, sizes, workers, moment(), moment)
		require.ElementsMatch(t, all, order)
		require.LessOrEqual(t, held, workers)
		if workers == 1 {
			require.Equal(t, all, order)
		}
	}
}

func TestNoWorkerWaitsForAnothersDrawWhileThereIsWork(t *testing.T) {
	const batches, size, workers, draw, fit = 100, 5, 4, 3 * time.Second, time.Second
	_, took, _ := workThrough(t, slices.Repeat([]int{size}, batches), workers, draw, func() time.Duration { return fit })
	require.LessOrEqual(t, took, batches*(draw+size*fit)/workers+draw+fit)
}

func TestOneBatchStillSpreadsOverTheWorkers(t *testing.T) {
	_, took, _ := workThrough(t, []int{4}, 4, time.Second, func() time.Duration { return time.Minute })
	require.Equal(t, time.Second+time.Minute, took)
}
