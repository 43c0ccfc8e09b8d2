// Package serve answers the Python and R packages, which keep one process alive and send it requests.
//
// Requests and replies are messages of package pipe, whose first field, named "", says what they are.
// The server begins with its [Greeting] and "hello". It answers a request with any number of "progress"
// messages, and then "done" or "error". Rows count from 0. A field "option.NAME" sets that option of the command's
// request, and one with the name of a role holds its columns. The server ends when its input does, or when
// its client is gone. Start at [Server.Run].
package serve

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/fitting"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/system"
)

// Greeting has the interface's version, which rises with any change to the messages. A client refuses
// all but its own. It is a plain line, so that a client can read it from any program.
const Greeting = "unshuffle interface 3\n"

const (
	// pulse is the time between progress messages. R can heed an interrupt only when one arrives.
	pulse = 200 * time.Millisecond
	// patience is ample for stopping plugins. Any that are left end with this process.
	patience = 2 * time.Second
)

// Server answers one client.
type Server struct {
	App app.App

	kept fitting.Kept
	out  *bufio.Writer
}

// call is one request, and what has been gathered for its reply.
type call struct {
	*Server
	request request
	app     app.App
	reply   pipe.Message
	notes   notebook
}

var verbs = map[string]func(*call, context.Context) error{
	"fit": (*call).fit, "combine": (*call).combine, "estimate": (*call).estimate, "match": (*call).match,
	"draw": (*call).draw, "compare": (*call).compare, "check": (*call).check, "roles": (*call).roles,
}

// Run answers requests until the input or the context ends, or the parent process does.
func (s *Server) Run(ctx context.Context, in io.Reader, out io.Writer) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go stopWithParent(os.Getppid(), stop)
	requests := make(chan pipe.Message)
	go readRequests(bufio.NewReader(in), requests, stop)

	s.out = bufio.NewWriter(out)
	_, _ = s.out.WriteString(Greeting)
	s.send("hello", whole("pid", os.Getpid()), whole("most_bytes", data.MaxBytes))
	for {
		select {
		case message := <-requests:
			if !s.answer(ctx, message) {
				return
			}
		case <-ctx.Done():
			s.kept.Close()
			return
		}
	}
}

func readRequests(in io.Reader, requests chan<- pipe.Message, stop func()) {
	defer stop()
	for {
		message, err := pipe.Read(in)
		if err != nil {
			return
		}
		requests <- message
	}
}

// stopWithParent is for a killed client whose own children still hold the input open.
func stopWithParent(parent int, stop func()) {
	system.AwaitOrphaned(parent)
	stop()
}

// answer reports false if it abandoned work that did not stop when told to.
func (s *Server) answer(ctx context.Context, message pipe.Message) bool {
	c := &call{Server: s, request: request{message}, app: s.App}
	ended := make(chan error, 1)
	go func() { ended <- c.run(ctx) }()
	started := time.Now()
	ticker := time.NewTicker(pulse)
	defer ticker.Stop()
	for {
		select {
		case err := <-ended:
			c.conclude(err)
			return true
		case <-ticker.C:
			s.send("progress", pipe.TextField("text", c.notes.progress(time.Since(started))))
		case <-ctx.Done():
			select {
			case <-ended: //nolint:errcheck // Nobody is left to hear how it ended.
				return true
			case <-time.After(patience):
				return false
			}
		}
	}
}

func (c *call) run(ctx context.Context) error {
	c.app.Quiet = true
	c.app.Stdout = io.Discard
	c.app.Stderr = &c.notes
	c.app.Catalog.Named = c.request.named()
	verb := verbs[c.request.Text("")]
	if verb == nil {
		return fmt.Errorf("unknown request %q", c.request.Text(""))
	}
	return verb(c, ctx)
}

// conclude sends whatever was gathered, even with an error.
func (c *call) conclude(err error) {
	c.add(texts("notes", c.notes.texts), texts("note_kinds", c.notes.kinds))
	if err == nil {
		c.send("done", c.reply...)
		return
	}
	lines := []string{err.Error()}
	if failure, ok := errors.AsType[host.Printed](err); ok {
		lines = append(lines, doc.Excerpt(failure.Output())...)
	}
	_, isShortfall := errors.AsType[app.Shortfall](err)
	c.add(pipe.TextField("message", strings.Join(lines, "\n")), pipe.FlagField("shortfall", isShortfall))
	c.send("error", c.reply...)
}

func (c *call) add(fields ...pipe.Field) { c.reply = append(c.reply, fields...) }

func (s *Server) send(kind string, fields ...pipe.Field) {
	message := pipe.Message{pipe.TextField("", kind)}
	for _, f := range fields {
		if f.Name != "" {
			message = append(message, f)
		}
	}
	message.Write(s.out)
	_ = s.out.Flush() // A client that has gone also ends the input.
}
