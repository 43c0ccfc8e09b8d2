//go:build !linux

package wire

// QuietMonitor does nothing, since only Linux lets one thread be a batch job.
func QuietMonitor() {}
