package bridge

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// interpreter runs a driver, which reads file descriptor 3 and writes 4, so that
// the script may print what it likes. It stays in the plugin's process group, and
// the host ends it with that.
type interpreter struct {
	cmd       *exec.Cmd
	requests  *bufio.Writer
	responses *bufio.Reader
	exited    chan struct{}
}

func startInterpreter(cmd *exec.Cmd) (*interpreter, error) {
	theirInput, requests, errInput := os.Pipe()
	responses, theirOutput, errOutput := os.Pipe()
	if err := errors.Join(errInput, errOutput); err != nil {
		return nil, err
	}
	defer theirInput.Close()
	defer theirOutput.Close()
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdout, os.Stderr, []*os.File{theirInput, theirOutput}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	in := &interpreter{cmd, bufio.NewWriter(requests), bufio.NewReader(responses), make(chan struct{})}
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
func (in *interpreter) ask(verb string, arguments ...field) (message, error) {
	append(message{textField("", verb)}, arguments...).write(in.requests)
	var response message
	err := in.requests.Flush()
	if err == nil {
		response, err = readMessage(in.responses)
	}
	if err != nil {
		return nil, in.explain(err)
	}
	if problem := response.text(".error"); problem != "" {
		return nil, status.Error(codes.InvalidArgument, problem)
	}
	return response, nil
}

func (in *interpreter) explain(err error) error {
	select {
	case <-in.exited:
	case <-time.After(5 * time.Second):
		return status.Errorf(codes.Aborted, "lost touch with %s: %v", in.cmd.Path, err)
	}
	if state, ok := in.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && state.Signaled() && state.Signal() == syscall.SIGTERM {
		// Die alike, so that the host sees a fit cut short and not a failure.
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		time.Sleep(time.Minute)
	}
	return status.Errorf(codes.Aborted, "%s ended with %v", in.cmd.Path, in.cmd.ProcessState)
}
