package wire

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

const (
	// These are the descriptors of a process's first two extra files.
	memoryDescriptor, socketDescriptor = 3, 4
	// trayVariable identifies both files, since a wrapper may leave others under those descriptors.
	trayVariable = "UNSHUFFLE_TRAY"
)

// A Handover is what a new process needs to find its tray.
type Handover struct {
	// Files must be its first extra files, and Variables in its environment.
	Files     []*os.File
	Variables []string
}

// NewTray returns nil and an empty handover if the system has no tray to give, which costs only time.
func NewTray() (*Tray, Handover) {
	memory, ours, theirs, err := trayFiles()
	if err != nil {
		return nil, Handover{}
	}
	handover := Handover{
		Files:     []*os.File{memory, theirs},
		Variables: []string{trayVariable + "=" + identify(int(memory.Fd()), int(theirs.Fd()))},
	}
	tray, err := openTray(memory, ours, unix.PROT_READ|unix.PROT_WRITE)
	if err != nil {
		_ = ours.Close()
		handover.Close()
		return nil, Handover{}
	}
	return tray, handover
}

// Close is for when the process has started. Until then the tray cannot tell that the process has ended.
func (h Handover) Close() {
	for _, file := range h.Files {
		_ = file.Close()
	}
}

// inheritedTray returns the tray that the host gave this process, or nil.
func inheritedTray() *Tray {
	identity := identify(memoryDescriptor, socketDescriptor)
	if identity == "" || identity != os.Getenv(trayVariable) {
		return nil
	}
	unix.CloseOnExec(socketDescriptor)
	// A read that blocked would keep the plugin's one thread from collecting garbage between fits.
	_ = unix.SetNonblock(socketDescriptor, true)
	memory, socket := os.NewFile(memoryDescriptor, "memory"), os.NewFile(socketDescriptor, "socket")
	defer memory.Close()
	tray, _ := openTray(memory, socket, unix.PROT_READ) // Without one, the fits come through gRPC.
	return tray
}

// identify gives the device and inode of each file, or "" if one is not open.
func identify(descriptors ...int) (identity string) {
	for _, descriptor := range descriptors {
		var file unix.Stat_t
		if unix.Fstat(descriptor, &file) != nil {
			return ""
		}
		identity += fmt.Sprintf("%d:%d;", file.Dev, file.Ino)
	}
	return identity
}
