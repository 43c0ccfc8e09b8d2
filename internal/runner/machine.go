package runner

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/shirou/gopsutil/v4/cpu"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/system"
)

var cpuName = sync.OnceValue(func() string {
	if infos, err := cpu.Info(); err == nil && len(infos) > 0 && infos[0].ModelName != "" {
		return infos[0].ModelName
	}
	return "unnamed " + runtime.GOARCH
})

// ThisMachine describes where times are being taken.
func ThisMachine(threads, workers int) record.Machine {
	return record.Machine{CPU: cpuName() + system.TimingMark, Threads: threads, Workers: workers}
}

// These cover the assignment solver's shortlists, and its copies of both factors.
const solverBytesPerRow, solverBytesPerEntry = 512, 32

// CheckMemory refuses cells whose trials, so many at a time, would not fit in
// the memory that this process may use.
func CheckMemory(cells []data.Cell, estimators, workers int) error {
	memory, owner := availableMemory()
	for _, cell := range cells {
		// The host holds the data, its parts and a send buffer; a plugin receives two copies.
		plugin := 2 * cell.Bytes()
		if rank := min(cell.P, cell.M); rank > 1 {
			plugin += float64(cell.N) * float64(solverBytesPerRow+solverBytesPerEntry*rank)
		}
		if need := float64(workers) * (3*cell.Bytes() + float64(estimators)*plugin); need > memory {
			return fmt.Errorf("%v needs about %.3g GiB of memory and %s %.3g; "+
				"use fewer --workers or estimators, or a smaller problem",
				cell, need/(1<<30), owner, memory/(1<<30))
		}
	}
	return nil
}
