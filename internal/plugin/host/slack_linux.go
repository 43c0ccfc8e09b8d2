package host

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// timerSlack is how late the kernel may wake a sleeper. It was set by trial.
const timerSlack = time.Millisecond

// withTimerSlack starts a process that inherits the slack. Go's monitor thread wakes every few dozen
// microseconds at the start of each fit, and on busy cores it interrupts the fit every time.
func withTimerSlack(start func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// A refusal costs only time. The value 0 restores the thread's own slack.
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(timerSlack.Nanoseconds()), 0, 0, 0)
	defer func() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0) }()
	return start()
}
