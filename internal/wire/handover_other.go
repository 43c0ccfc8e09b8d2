//go:build !linux

package wire

import (
	"errors"
	"os"
)

// trayFiles declines, since a temporary file in place of shared memory would put users' data on a disk.
func trayFiles() (memory, ours, theirs *os.File, err error) {
	return nil, nil, nil, errors.ErrUnsupported
}
