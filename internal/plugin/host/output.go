package host

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"sync"
)

const (
	tailSize = 4096
	// maxPreamble is how much a program may print before it is taken for no plugin.
	maxPreamble = 1 << 20
)

var handshakeLine = regexp.MustCompile(`1\|(\d+)\|(?:unix|tcp)\|.*\n`)

// output reads all that a plugin prints, so that printing never blocks it. It
// picks out the handshake and keeps the tail of the rest.
type output struct {
	handshake     *io.PipeReader
	handshakeSink *io.PipeWriter
	echo          io.Writer
	// version is the protocol's, from the handshake. Read it only once consume has ended.
	version string

	mu    sync.Mutex
	tail  []byte
	muted bool
}

func newOutput(echo io.Writer) *output {
	reader, writer := io.Pipe()
	return &output{handshake: reader, handshakeSink: writer, echo: echo}
}

func (o *output) consume(pipe io.Reader) {
	lines := bufio.NewReaderSize(pipe, 64<<10)
	for read := 0; read < maxPreamble; {
		line, err := lines.ReadSlice('\n')
		if match := handshakeLine.FindSubmatch(line); match != nil {
			o.version = string(match[1])
			_, _ = o.handshakeSink.Write(match[0])
			break
		}
		_, _ = o.Write(line)
		read += len(line)
		if err != nil && len(line) == 0 {
			break
		}
	}
	_ = o.handshakeSink.Close()
	_, _ = io.Copy(o, lines)
}

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.echo != nil && !o.muted {
		_, _ = o.echo.Write(text)
	}
	o.tail = append(o.tail, text[max(0, len(text)-tailSize):]...)
	o.tail = o.tail[max(0, len(o.tail)-tailSize):]
	return len(text), nil
}

// reset forgets what earlier calls printed, and says whether to echo what follows.
func (o *output) reset(muted bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tail, o.muted = nil, muted
}

func (o *output) text() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.ToValidUTF8(strings.TrimSpace(string(o.tail)), "?")
}
