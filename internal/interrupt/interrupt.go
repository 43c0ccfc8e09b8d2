// Package interrupt makes the first Ctrl-C end the program, whatever it is doing.
//
// Work that watches the context stops in good order. Work that does not, such as a library
// parsing a file or a read from a pipe, is abandoned after a moment. Start reading at [Context].
package interrupt

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// patience is ample for stopping plugins.
	patience = 2 * time.Second
	// reportTime lets the largest study be summarised, within Slurm's 30 seconds' notice.
	reportTime = 20 * time.Second
)

type allowance struct{}

// Context is cancelled by SIGINT or SIGTERM. If the program then runs on, it calls abandon, which
// should exit. A second signal ends the process at once.
func Context(abandon func()) context.Context {
	allowed := new(atomic.Bool)
	ctx := context.WithValue(context.Background(), allowance{}, allowed)
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(patience)
		if allowed.Load() {
			time.Sleep(reportTime)
		}
		abandon()
	})
	return ctx
}

// AllowTime says that the program has been interrupted in good order, and has results to print
// that may be nowhere else.
func AllowTime(ctx context.Context) {
	if allowed, ok := ctx.Value(allowance{}).(*atomic.Bool); ok && ctx.Err() != nil {
		allowed.Store(true)
	}
}
