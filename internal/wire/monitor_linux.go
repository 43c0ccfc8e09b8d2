package wire

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// QuietMonitor stops Go's monitor thread from interrupting other work. After every wait for the other
// side of a call, that thread wakes every few dozen microseconds for a while. As a batch job it waits its turn
// on a busy core. Any failure here costs only time.
func QuietMonitor() {
	folder, err := os.Open("/proc/self/task")
	if err != nil {
		return
	}
	defer folder.Close()
	// Linux lists threads in the order of their birth, and the runtime starts the monitor first.
	threads, _ := folder.Readdirnames(2)
	if len(threads) < 2 {
		return
	}
	monitor, _ := strconv.Atoi(threads[1])
	attributes, err := unix.SchedGetAttr(monitor, 0)
	if err == nil && attributes.Policy == unix.SCHED_NORMAL {
		attributes.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(monitor, attributes, 0)
	}
}
