package bridge

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/wire"
)

const serialField = ".serial"

// interpreter runs a driver, which reads file descriptor 3 and writes 4, so that
// the script may print what it likes. It stays in the plugin's process group, and
// the host ends it with that.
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
	theirInput, requests, errInput := os.Pipe()
	responses, theirOutput, errOutput := os.Pipe()
	if err := errors.Join(errInput, errOutput); err != nil {
		return nil, err
	}
	defer theirInput.Close()
	defer theirOutput.Close()
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.ExtraFiles = []*os.File{theirInput, theirOutput}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	in := &interpreter{
		cmd: cmd, input: requests, exited: make(chan struct{}),
		requests: bufio.NewWriter(requests), responses: bufio.NewReader(responses),
	}
	go func() {
		_ = cmd.Wait() // ProcessState has the result
		close(in.exited)
		// A forked child may hold the pipes open.
		_ = requests.SetDeadline(time.Now())
		_ = responses.SetDeadline(time.Now())
	}()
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
	if signal, ok := wire.OutsideSignal(in.cmd.ProcessState); ok {
		// Die alike, so that the host can find out whose fault it was.
		_ = syscall.Kill(os.Getpid(), signal)
		time.Sleep(time.Minute)
	}
	return status.Errorf(codes.Aborted, "%s ended with %v", in.cmd.Path, in.cmd.ProcessState)
}

// dismiss ends the driver's input, and waits while the interpreter tidies up.
func (in *interpreter) dismiss() {
	_ = in.input.Close()
	<-in.exited
}
