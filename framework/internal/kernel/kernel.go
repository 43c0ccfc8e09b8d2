// Package kernel holds the inner loops of assignment, soft matching and least squares. Slices of numbers
// go in, and the results are written to slices that the caller supplies.
//
// Start at [Path], which lists the kernels. Each has a plain Go version beside its exported function, and NEON,
// AVX2 or AVX-512 versions that are chosen at run time. The matrix products' assembly is written by gen.
package kernel

//go:generate go run ./gen

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Path is one implementation of every kernel.
type Path struct {
	Name string

	multiply  func(c, a, b Matrix, sign float64)
	scores    func(out []float32, stride int, left, panels []float32, rows, depth int)
	cutoff    func(scores []float32, rank int) float32
	above     func(scores []float32, cutoff float32, hits []Hits) int
	profits   func(out, row, columns []float64) int
	centre    func(to, from []float64, scale float64, tallies []Tally)
	dots      func(out, row, rows []float64, picks []int32)
	exceeding func(profits []float64, floor float64) uint64
	halves    func(halves *[2 * TallyLanes]uint32, values []float64)

	exponentiate func(panel []float32)
	weigh        func(sums, panel []float32, weights *[Panel]float32)
	scatter      func(sums, rows []float64, groups []int32, width int)
}

var portable = &Path{
	Name: "go", multiply: multiplyGo, scores: scoresGo, cutoff: cutoffGo, above: aboveGo, profits: profitsGo,
	exponentiate: exponentiateGo, weigh: weighGo, scatter: scatterGo, centre: centreGo, halves: halvesGo,
	dots: dotsGo, exceeding: exceedingGo,
}

// Paths lists those that this processor can run, fastest first.
var Paths = append(vectorPaths(), portable)

// Active is the path in use. Only tests change it.
var Active = Paths[0]

// minWork is the least number of multiplications that pays for starting a thread.
const minWork = 1 << 21

// Threads is the most that Parallel uses.
func Threads() int { return runtime.GOMAXPROCS(0) }

// Parallel calls do for each of some tasks, which together take so many
// multiplications, from threads numbered below the limit.
func Parallel(tasks, work, limit int, do func(thread, task int)) {
	threads := min(tasks, work/minWork, limit)
	if threads < 2 {
		for task := range tasks {
			do(0, task)
		}
		return
	}
	var next atomic.Int64
	var group sync.WaitGroup
	for thread := range threads {
		group.Go(func() {
			for task := next.Add(1) - 1; task < int64(tasks); task = next.Add(1) - 1 {
				do(thread, int(task))
			}
		})
	}
	group.Wait()
}
