package bridge

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/system"
)

const serialField = ".serial"

// interpreter runs a driver, which has two pipes of its own, so that the script may print what
// it likes. It stays in the plugin's group, and the host ends it with that.
type interpreter struct {
	cmd       *exec.Cmd
	input     io.Closer
	requests  *bufio.Writer
	responses *bufio.Reader
	exited    chan struct{}
	// serial numbers the requests, and each response must repeat it.
	serial int
}

func startInterpreter(cmd *exec.Cmd) (*interpreter, error) {
	pipes, err := system.PipesFor(cmd)
	if err != nil {
		return nil, err
	}
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	in := &interpreter{
		cmd: cmd, input: pipes.Out, exited: make(chan struct{}),
		requests: bufio.NewWriter(pipes.Out), responses: bufio.NewReader(pipes.In),
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the result
		close(in.exited)
		_ = pipes.Close() // A forked child may hold them open.
	}()
	if err := pipes.Await(); err != nil {
		return nil, in.explain(err)
	}
	return in, nil
}

// ask returns the driver's response, or a gRPC status.
func (in *interpreter) ask(verb string, arguments ...pipe.Field) (pipe.Message, error) {
	in.serial++
	serial := strconv.Itoa(in.serial)
	head := pipe.Message{pipe.TextField("", verb), pipe.TextField(serialField, serial)}
	append(head, arguments...).Write(in.requests)
	var response pipe.Message
	err := in.requests.Flush()
	if err == nil {
		response, err = pipe.Read(in.responses)
	}
	if err != nil {
		return nil, in.explain(err)
	}
	if response.Text(serialField) != serial {
		return nil, status.Error(codes.Aborted, "a reply came that belongs to another request; "+
			"only one process may return from fit")
	}
	if problem := response.Text(".error"); problem != "" {
		return nil, status.Error(codes.InvalidArgument, problem)
	}
	return response[1:], nil
}

func (in *interpreter) explain(err error) error {
	select {
	case <-in.exited:
	case <-time.After(5 * time.Second):
		return status.Errorf(codes.Aborted, "lost touch with %s: %v", in.cmd.Path, err)
	}
	// The host then finds out whose fault it was. Until the greeting is answered, it is the interpreter's.
	if in.serial > 1 && system.EndedFromOutside(in.cmd.ProcessState) {
		system.EndAlike(in.cmd.ProcessState)
	}
	return status.Errorf(codes.Aborted, "%s ended with %v", in.cmd.Path, in.cmd.ProcessState)
}

// dismiss ends the driver's input, and waits while the interpreter tidies up.
func (in *interpreter) dismiss() {
	_ = in.input.Close()
	<-in.exited
}
