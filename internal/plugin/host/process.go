// Package host starts, calls, watches and stops plugin processes.
//
// A [Probe] turns a [Plugin] into Estimators. A [Session] then fits them, and returns either a
// checked [Answer] or a [Failure] that is the plugin's own fault. Start reading at [Session.Fit].
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"github.com/rogpeppe/go-internal/robustio"
	"google.golang.org/grpc"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/system"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Options apply to every process of a run.
type Options struct {
	Threads int
	// Timeout limits one fit, and the loading of a plugin unless LoadTimeout is longer.
	Timeout, LoadTimeout time.Duration
	// Echo, if set, receives what plugins print.
	Echo io.Writer
	// Used, if set, is told what a script's process has used, before any answer or failure
	// that may depend on it. An error from it ends the run.
	Used func(*Estimator, uses.Set) error
}

const (
	// leastLoadTime lets an interpreter start when fits are given only a moment.
	leastLoadTime = 5 * time.Second
	// farewellTime is how long a script's interpreter may take to tidy up at the end.
	farewellTime = 2 * time.Second
)

var threadVariables = []string{
	"GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
	"VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS",
}

// shortages are the errors of a host that has run out of files, memory, processes or disk.
var shortages = []error{syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EAGAIN, syscall.ENOSPC}

type process struct {
	wire.EstimatorClient
	source  Plugin
	options Options
	client  *goplugin.Client
	group   *group
	address net.Addr
	stopped bool

	// log is nil unless the plugin is a script.
	log *uses.Log
	// reported has the size of the log's set when Options.Used was last told, by estimator.
	reported map[*Estimator]int
	// draws counts a generator's, by cell.
	draws map[data.Cell]int
}

// start waits for the plugin's handshake as long as its patience lasts.
func start(ctx context.Context, p Plugin, options Options, patience time.Duration) (*process, error) {
	g := &group{plugin: exec.Command(p.Command[0], p.Command[1:]...), output: newOutput(options.Echo)}
	proc := &process{source: p, options: options, group: g, reported: map[*Estimator]int{}, draws: map[data.Cell]int{}}
	proc.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          goplugin.PluginSet{wire.PluginName: &wire.Plugin{}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		StartTimeout:     patience,
		SkipHostEnv:      true,
		// On Windows a plugin listens on a TCP port, which any local user can reach.
		AutoMTLS:         !system.IsUnix,
		SyncStdout:       g.output,
		SyncStderr:       g.output,
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: system.PrivateRoot()},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithStaticStreamWindowSize(wire.Window),
			grpc.WithStaticConnWindowSize(wire.Window),
			grpc.WithWriteBufferSize(wire.Buffer),
			grpc.WithContextDialer(proc.dial),
		},
		RunnerFunc: func(_ hclog.Logger, template *exec.Cmd, socketDir string) (_ runner.Runner, err error) {
			g.socketDir = socketDir
			g.plugin.Env = append(os.Environ(), template.Env...)
			for _, name := range threadVariables {
				g.plugin.Env = append(g.plugin.Env, name+"="+strconv.Itoa(max(options.Threads, 1)))
			}
			if p.Script {
				proc.log, err = uses.NewLog(p.File, socketDir)
			}
			return g, err
		},
	})
	defer context.AfterFunc(ctx, func() { _ = g.output.handshakeSink.Close() })()
	err := proc.connect()
	if err == nil {
		return proc, nil
	}
	proc.stop()
	if ctx.Err() != nil {
		return nil, ErrCutShort
	}
	if slices.ContainsFunc(shortages, func(shortage error) bool { return errors.Is(err, shortage) }) {
		return nil, fmt.Errorf("this machine has no room for another process: %w", err)
	}
	detail := plugin.Detail{Cause: plugin.CauseCrash, Message: g.explainStart(err), Stderr: g.output.text()}
	return nil, &Failure{Detail: detail}
}

// dial asks for a socket that holds a whole dataset. With the usual one, the host and the plugin
// must take several turns, and each may wait for a busy core.
func (p *process) dial(ctx context.Context, _ string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, p.address.Network(), p.address.String())
	if socket, ok := conn.(*net.UnixConn); ok {
		_ = socket.SetWriteBuffer(wire.Socket) // A refusal costs only time.
	}
	return conn, err
}

func (p *process) connect() (err error) {
	if p.address, err = p.client.Start(); err != nil {
		return err
	}
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	service, err := protocol.Dispense(wire.PluginName)
	p.EstimatorClient, _ = service.(wire.EstimatorClient)
	return err
}

// explainStart is for a group that has been killed.
func (g *group) explainStart(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == g.plugin.Path {
		return fmt.Sprintf("not a plugin: it cannot be run (%v)", pathErr.Err)
	}
	theirs := g.output.version
	ours := strconv.Itoa(int(wire.Handshake.ProtocolVersion))
	switch {
	case g.started() && theirs == "":
		message := "not a plugin: it gave no handshake; a Go plugin's main must call framework.Serve"
		if headline := headline(g.output.text()); headline != "" {
			message += fmt.Sprintf(" (it printed %.100q)", headline)
		}
		return message
	case g.started() && theirs != ours:
		return fmt.Sprintf("speaks plugin protocol version %s, but this compare speaks %s; "+
			"rebuild it against this version", theirs, ours)
	default:
		return fmt.Sprintf("could not be started: %v", err)
	}
}

// headline picks the line of a plugin's output most likely to say what went wrong.
func headline(output string) string {
	if line := panicLine.FindString(output); line != "" {
		return line
	}
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// dismiss lets a script's interpreter end as it would by hand, and remove its temporary files.
func (p *process) dismiss() {
	if p.log != nil {
		defer time.AfterFunc(farewellTime, p.group.kill).Stop()
		p.client.Kill() // This first asks the plugin to end.
	}
	p.stop()
}

// stop ends the process at once, and releases all that it held. It may be called again.
func (p *process) stop() {
	p.stopped = true
	if p.log != nil {
		p.log.Close()
	}
	if p.group.started() {
		p.group.kill()
		p.client.Kill()
	}
	_ = robustio.RemoveAll(p.group.socketDir)
}
