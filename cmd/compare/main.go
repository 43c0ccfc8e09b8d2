// Command compare compares estimators for shuffled linear regression.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/unshuffle/unshuffle/internal/interrupt"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
)

// Exit statuses.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitUndecided   = 3
	exitInterrupted = 130
)

// exitError is a result that is not success, as opposed to bad usage or input.
type exitError struct {
	status  int
	message string
}

func (e exitError) Error() string { return e.message }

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

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	result, ok := errors.AsType[exitError](err)
	if ctx.Err() != nil {
		result = exitError{exitInterrupted, "interrupted"}
	} else if !ok {
		result = exitError{exitBadInput, err.Error()}
	}
	// A script that cannot be loaded has left a traceback.
	if failure, ok := errors.AsType[*host.Failure](err); ok && strings.Contains(failure.Stderr, "Traceback") {
		fmt.Fprintln(stderr, strings.Join(report.Excerpt(failure.Stderr), "\n"))
	}
	fmt.Fprintln(stderr, "compare:", strings.TrimSpace(report.Printable(strings.ReplaceAll(result.message, "\n", "; "))))
	return result.status
}

// version is the module's, which Go derives from the commit, or "devel".
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}
