//go:build !linux

package host

// withTimerSlack changes nothing, since only Linux has such a setting.
func withTimerSlack(start func() error) error { return start() }
