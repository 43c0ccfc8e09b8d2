package wire

import (
	"os"
	"syscall"
)

// OutsideSignal returns the signal that ended a process, if it is one that may have come from
// outside. The host then tries the fit again, so a plugin passes on such a death of its child.
func OutsideSignal(state *os.ProcessState) (syscall.Signal, bool) {
	status, ok := state.Sys().(syscall.WaitStatus)
	if !ok || !status.Signaled() {
		return 0, false
	}
	signal := status.Signal()
	return signal, signal == syscall.SIGTERM || signal == syscall.SIGKILL || signal == syscall.SIGHUP
}
