package system

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// pipeBuffer is the size of a pipe on Linux.
const pipeBuffer = 64 << 10

// PipesFor gives a command that has not started two pipes besides its standard streams. They are named
// ones, since R cannot open a handle that it inherits.
func PipesFor(cmd *exec.Cmd) (*Pipes, error) {
	pipes, err := NamedPipes()
	if err == nil {
		pipes.announce(cmd)
	}
	return pipes, err
}

// NamedPipes makes two that can be opened once, on this machine, by this user.
func NamedPipes() (*Pipes, error) {
	in, errIn := namedPipe(windows.PIPE_ACCESS_INBOUND)
	out, errOut := namedPipe(windows.PIPE_ACCESS_OUTBOUND)
	if err := cmp.Or(errIn, errOut); err != nil {
		return nil, os.NewSyscallError("CreateNamedPipe", err)
	}
	pipes := &Pipes{In: in, Out: out, TheirIn: out.Name(), TheirOut: in.Name()}
	pipes.Await = func() error { return cmp.Or(awaitOpened(out), awaitOpened(in)) }
	return pipes, nil
}

func namedPipe(direction uint32) (*os.File, error) {
	security, err := ownerOnly()
	if err != nil {
		return nil, err
	}
	name := `\\.\pipe\unshuffle-` + rand.Text()
	handle, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(name),
		direction|windows.FILE_FLAG_FIRST_PIPE_INSTANCE, windows.PIPE_TYPE_BYTE|windows.PIPE_REJECT_REMOTE_CLIENTS,
		1, pipeBuffer, pipeBuffer, 0, security)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), name), nil
}

// ownerOnly replaces the default, under which every user may read a named pipe.
func ownerOnly() (*windows.SecurityAttributes, error) {
	owner, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;GA;;;" + owner.User.Sid.String() + ")")
	security := &windows.SecurityAttributes{SecurityDescriptor: descriptor}
	security.Length = uint32(unsafe.Sizeof(*security))
	return security, err
}

func awaitOpened(pipe *os.File) error {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return err
	}
	var errConnect error
	err = raw.Control(func(handle uintptr) { errConnect = windows.ConnectNamedPipe(windows.Handle(handle), nil) })
	if errors.Is(errConnect, windows.ERROR_PIPE_CONNECTED) { // It was opened before the wait began.
		return nil
	}
	return cmp.Or(err, errConnect)
}
