package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/system"
)

// exitTime is how long a process may take to end after its connection has.
const exitTime = 5 * time.Second

// ErrCutShort means that the caller's context ended a call. It leaves no record.
var ErrCutShort = errors.New("stopped from outside")

// Failure is a call that went wrong through the plugin's fault.
type Failure struct {
	plugin.Detail
	// signalled marks a death by a signal that may have come from outside.
	signalled bool
	// Unserved means that the plugin has nothing of the kind that was asked for.
	Unserved bool
}

func (f *Failure) Error() string { return f.Message }

// Output implements [Printed].
func (f *Failure) Output() string { return f.Stderr }

// Printed is an error that comes with the last of what a plugin printed.
type Printed interface {
	error
	Output() string
}

var panicLine = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// method is one of the protocol's, bound to a process.
type method[Request, Response any] func(context.Context, Request, ...grpc.CallOption) (Response, error)

// ask is the call for a fit, a draw or a score. It also reports what a script has used for it.
func ask[Request, Response any](
	ctx context.Context, p *process, e *Estimator, send method[Request, Response], request Request,
	options ...grpc.CallOption,
) (response Response, err error) {
	err = p.call(ctx, p.options.Timeout, func(ctx context.Context) (err error) {
		response, err = send(ctx, request, options...)
		return err
	})
	usedMore := p.log != nil && p.options.Used != nil && p.reported[e] != p.log.All.Size()
	if usedMore && (err == nil || isFailure(err)) {
		p.reported[e] = p.log.All.Size()
		if errUsed := p.options.Used(e, p.log.All); errUsed != nil {
			p.stop()
			err = errUsed
		}
	}
	if changed, ok := errors.AsType[*uses.ChangedError](err); ok {
		err = ChangedError{Label: e.Label, File: changed.Path}
	}
	return response, err
}

// call makes one request. On an error the process has been stopped, and the error is
// ErrCutShort, a *Failure, or one from following the files that a script uses.
func (p *process) call(ctx context.Context, timeout time.Duration, request func(context.Context) error) error {
	// This is no deadline, since gRPC would pass one on, and the plugin's own report of it
	// would look like an error.
	callCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// Neither watch starts a goroutine, since that would wake a thread in every call. The first is needed
	// because a child of a plugin that has ended may be holding the connection open.
	defer context.AfterFunc(p.group.running, func() { cancel(nil) })()
	defer afterAwake(timeout, func() { cancel(context.DeadlineExceeded) })()

	start := time.Now()
	err := request(callCtx)
	if err != nil && ctx.Err() != nil {
		p.stop()
		return ErrCutShort
	}
	if err != nil {
		timedOut := errors.Is(context.Cause(callCtx), context.DeadlineExceeded)
		err = p.diagnose(err, timedOut, timeout)
	}
	// A failure depends on the script's files as much as an answer does.
	if p.log != nil {
		err = cmp.Or(p.log.Read(start), err)
	}
	if err != nil {
		p.stop()
	}
	return err
}

func (p *process) diagnose(err error, timedOut bool, timeout time.Duration) *Failure {
	code := status.Code(err)
	disconnected := code == codes.Unavailable || code == codes.Canceled
	switch {
	case timedOut:
		return p.fail(plugin.CauseTimeout, fmt.Sprintf("no answer within %v", timeout))
	case disconnected && p.group.exitsWithin(exitTime):
		failure := p.fail(plugin.CauseCrash, "the plugin ended with "+p.group.plugin.ProcessState.String())
		failure.signalled = system.EndedFromOutside(p.group.plugin.ProcessState)
		if line := panicLine.FindString(failure.Stderr); line != "" {
			failure.Message = line
		}
		return failure
	case code == codes.Aborted: // A process behind the plugin died.
		return p.fail(plugin.CauseCrash, status.Convert(err).Message())
	default:
		failure := p.fail(plugin.CauseError, clip(status.Convert(err).Message()))
		failure.Unserved = code == codes.NotFound
		return failure
	}
}

// fail kills the process, whose state can no longer be trusted, and so gets all of its output.
func (p *process) fail(cause, message string) *Failure {
	p.group.kill()
	return &Failure{Detail: plugin.Detail{Cause: cause, Message: message, Stderr: p.group.output.text()}}
}

// reject is fail for a call that ended in order, but whose response is an error or is not valid.
func (p *process) reject(cause, message string) *Failure {
	defer p.stop()
	return p.fail(cause, message)
}
