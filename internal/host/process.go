// Package host starts, calls, watches and stops plugin processes.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Options apply to every process of a run.
type Options struct {
	Threads int
	// Timeout limits one fit.
	Timeout time.Duration
	// Echo, if set, receives what plugins print.
	Echo io.Writer
}

var threadVariables = []string{
	"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
	"VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS",
}

// ErrCutShort means that a call was ended from outside, through no fault of the
// plugin. It leaves no record.
var ErrCutShort = errors.New("stopped from outside")

// Failure is a call that went wrong through the plugin's fault.
type Failure struct{ record.Detail }

func (f *Failure) Error() string { return f.Message }

type process struct {
	wire.EstimatorClient
	client *plugin.Client
	group  *group
}

func start(ctx context.Context, p Plugin, options Options, patience time.Duration) (*process, error) {
	g := &group{plugin: exec.Command(p.Command[0], p.Command[1:]...), output: newOutput(options.Echo)}
	proc := &process{group: g}
	proc.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          plugin.PluginSet{wire.PluginName: &wire.Plugin{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		StartTimeout:     patience,
		SkipHostEnv:      true,
		SyncStdout:       g.output,
		SyncStderr:       g.output,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketRoot()},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window), grpc.WithWriteBufferSize(wire.Buffer),
		},
		RunnerFunc: func(_ hclog.Logger, template *exec.Cmd, socketDir string) (runner.Runner, error) {
			g.socketDir, g.plugin.Env = socketDir, append(os.Environ(), template.Env...)
			for _, name := range threadVariables {
				g.plugin.Env = append(g.plugin.Env, name+"="+strconv.Itoa(max(options.Threads, 1)))
			}
			return g, nil
		},
	})
	defer context.AfterFunc(ctx, func() { _ = g.output.handshakeSink.Close() })()
	err := proc.connect()
	if err == nil {
		return proc, nil
	}
	proc.stop()
	if ctx.Err() != nil || g.started() && g.terminated() {
		return nil, ErrCutShort
	}
	return nil, &Failure{record.Detail{Cause: record.CauseCrash, Message: g.explainStart(err), Stderr: g.output.text()}}
}

func (p *process) connect() error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	service, err := protocol.Dispense(wire.PluginName)
	p.EstimatorClient, _ = service.(wire.EstimatorClient)
	return err
}

// socketRoot avoids a TMPDIR so long that a socket's path would overflow.
func socketRoot() string {
	if dir := os.TempDir(); len(dir) <= 56 {
		return dir
	}
	return "/tmp"
}

func (g *group) explainStart(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == g.plugin.Path {
		return fmt.Sprintf("not a plugin: it cannot be run (%v)", pathErr.Err)
	}
	switch version, ours := g.output.protocolVersion(), strconv.Itoa(int(wire.Handshake.ProtocolVersion)); {
	case g.started() && version == "":
		message := "not a plugin: it gave no handshake; a Go plugin's main must call framework.Serve"
		if headline := headline(g.output.text()); headline != "" {
			message += fmt.Sprintf(" (it printed %.100q)", headline)
		}
		return message
	case g.started() && version != ours:
		return fmt.Sprintf("speaks plugin protocol version %s, but this compare speaks %s; rebuild it against this version", version, ours)
	default:
		return fmt.Sprintf("could not be started: %v", err)
	}
}

var panicLine = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// headline picks the line of a plugin's output most likely to say what went wrong.
func headline(output string) string {
	if line := panicLine.FindString(output); line != "" {
		return line
	}
	return output[strings.LastIndexByte(output, '\n')+1:]
}

func (p *process) stop() {
	if !p.group.started() {
		_ = os.RemoveAll(p.group.socketDir)
		return
	}
	_ = p.group.Kill(context.Background())
	p.client.Kill()
}

// fail stops the process, whose state can no longer be trusted.
func (p *process) fail(cause, message string) *Failure {
	p.stop()
	return &Failure{record.Detail{Cause: cause, Message: message, Stderr: p.group.output.text()}}
}

// call makes one request. On an error the process has been stopped, and the
// error is ErrCutShort or a *Failure.
func (p *process) call(ctx context.Context, timeout time.Duration, request func(context.Context) error) error {
	// A timer, not a deadline: gRPC would pass a deadline on, and the plugin's
	// own report of it would look like an error.
	callCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) }).Stop()
	go func() {
		select {
		case <-p.group.exited: // a child may be holding the connection open
			cancel(nil)
		case <-callCtx.Done():
		}
	}()

	err := request(callCtx)
	switch code := status.Code(err); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		p.stop()
		return ErrCutShort
	case errors.Is(context.Cause(callCtx), context.DeadlineExceeded):
		return p.fail(record.CauseTimeout, fmt.Sprintf("no answer within %v", timeout))
	case (code == codes.Unavailable || code == codes.Canceled) && p.group.exitsWithin(5*time.Second):
		failure := p.fail(record.CauseCrash, "the plugin ended with "+p.group.plugin.ProcessState.String())
		if p.group.terminated() {
			return ErrCutShort
		}
		if line := panicLine.FindString(failure.Stderr); line != "" {
			failure.Message = line
		}
		return failure
	case code == codes.Aborted: // a process behind the plugin died
		return p.fail(record.CauseCrash, status.Convert(err).Message())
	default:
		return p.fail(record.CauseError, clip(status.Convert(err).Message()))
	}
}
