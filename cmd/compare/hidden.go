package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/app/serve"
	"github.com/unshuffle/unshuffle/internal/atomicfile"
	"github.com/unshuffle/unshuffle/internal/plugin/bridge"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/system"
)

// The hidden subcommands by which compare becomes a plugin, or serves a client package.
const (
	serveCommand  = "__plugin"
	bridgeCommand = "__script"
	clientCommand = "__client"
)

// serveHidden serves a plugin or a client if args ask for one, and reports whether they did.
func serveHidden(args []string) bool {
	isAsked := func(b catalog.Builtin) bool { return slices.Equal(args, []string{serveCommand, b.Name}) }
	switch i := slices.IndexFunc(builtins, isAsked); {
	case i >= 0:
		framework.Serve(builtins[i].Estimators...)
	case len(args) == 1 && args[0] == clientCommand:
		complain(serveClient(os.Stdin, os.Stdout))
	case len(args) == 2 && args[0] == clientCommand:
		complain(serveNamedPipes(args[1]))
	case len(args) == 3 && args[0] == bridgeCommand:
		bridge.Serve(args[1], args[2])
	default:
		return false
	}
	return true
}

func complain(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
	}
}

// serveNamedPipes is for R on Windows, which cannot hold both standard streams of a process.
// It finds their paths in the file: first that for requests, then that for replies.
func serveNamedPipes(file string) error {
	pipes, err := system.NamedPipes()
	if err != nil {
		return err
	}
	if err := atomicfile.Write(file, []byte(pipes.TheirOut+"\n"+pipes.TheirIn+"\n")); err != nil {
		return err
	}
	go func() {
		system.AwaitOrphaned(os.Getppid())
		_ = pipes.Close()
	}()
	if err := pipes.Await(); err != nil {
		return err
	}
	return serveClient(pipes.In, pipes.Out)
}

func serveClient(in io.Reader, out io.Writer) error {
	a, err := newApp(os.Stdout, os.Stderr)
	if err != nil {
		return err
	}
	// Ctrl-C at R's prompt reaches this process too, and is for the client to act on.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	server := serve.Server{App: a}
	server.Run(ctx, in, out)
	return nil
}
