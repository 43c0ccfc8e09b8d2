//go:build unix

package system

import (
	"errors"
	"os"
	"os/exec"
)

// PipesFor gives a command that has not started two pipes besides its standard streams.
func PipesFor(cmd *exec.Cmd) (*Pipes, error) {
	theirIn, out, errOut := os.Pipe()
	in, theirOut, errIn := os.Pipe()
	if err := errors.Join(errOut, errIn); err != nil {
		return nil, err
	}
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	pipes := &Pipes{In: in, Out: out, TheirIn: "/dev/fd/3", TheirOut: "/dev/fd/4"}
	pipes.Await = func() error { return errors.Join(theirIn.Close(), theirOut.Close()) }
	pipes.announce(cmd)
	return pipes, nil
}

// NamedPipes is for a client on Windows. Here its shell can redirect the standard streams to a FIFO.
func NamedPipes() (*Pipes, error) { return nil, errors.ErrUnsupported }
