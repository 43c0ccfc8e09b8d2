// Command compare compares estimators for shuffled linear regression.
//
// Start at commands.go, which joins each command's flags to its request and its function in internal/app.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/interrupt"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/version"
)

// Exit statuses.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitUndecided   = 3
	exitInterrupted = 130
)

func main() {
	if serveHidden(os.Args[1:]) {
		return
	}
	ctx := interrupt.Context(func() {
		fmt.Fprintln(os.Stderr, "compare: interrupted")
		os.Exit(exitInterrupted)
	})
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func newApp(stdout, stderr io.Writer) (app.App, error) {
	plugins, err := newCatalog()
	return app.App{
		Catalog: plugins, Defaults: defaults, Version: version.String(), Stdout: stdout, Stderr: stderr,
	}, err
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a, err := newApp(stdout, stderr)
	if err == nil {
		root := newRootCommand(a)
		root.SetArgs(args)
		root.SetOut(stdout)
		root.SetErr(stderr)
		err = root.ExecuteContext(ctx)
	}
	if err == nil {
		return 0
	}
	// A script that cannot be loaded, or cannot draw, may have left a traceback. A single line is in the message.
	if failure, ok := errors.AsType[host.Printed](err); ok {
		if lines := slices.Compact(doc.Excerpt(failure.Output())); len(lines) > 1 {
			fmt.Fprintln(stderr, strings.Join(lines, "\n"))
		}
	}
	status, message := exitBadInput, err.Error()
	switch shortfall, ok := errors.AsType[app.Shortfall](err); {
	case ctx.Err() != nil:
		status, message = exitInterrupted, "interrupted"
	case shortfall.Undecided:
		status, message = exitUndecided, shortfall.Message
	case ok:
		status, message = exitFailed, shortfall.Message
	}
	fmt.Fprintln(stderr, "compare:", strings.TrimSpace(doc.Printable(strings.ReplaceAll(message, "\n", "; "))))
	return status
}
