package wire

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// trayFiles returns a file that is on no disk and takes memory only where it is written, and the two
// ends of a socket.
func trayFiles() (memory, ours, theirs *os.File, err error) {
	descriptor, err := unix.MemfdCreate("unshuffle-tray", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, nil, nil, err
	}
	memory = os.NewFile(uintptr(descriptor), "memory")
	errSize := memory.Truncate(TraySize)
	// The host would crash on writing to a part that a plugin had cut off.
	_, errSeal := unix.FcntlInt(memory.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK)
	if err := errors.Join(errSize, errSeal); err != nil {
		return nil, nil, nil, errors.Join(err, memory.Close())
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, nil, errors.Join(err, memory.Close())
	}
	return memory, os.NewFile(uintptr(ends[0]), "socket"), os.NewFile(uintptr(ends[1]), "socket"), nil
}
