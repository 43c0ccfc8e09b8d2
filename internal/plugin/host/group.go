package host

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/unshuffle/unshuffle/internal/system"
)

// drainTime bounds the wait for output from a child that has left the group.
const drainTime = 200 * time.Millisecond

// group is a plugin's process and its descendants. It is a go-plugin runner.
type group struct {
	plugin    *exec.Cmd
	socketDir string
	output    *output

	members  *system.Group
	pipe     *os.File
	running  context.Context // It ends when the plugin does.
	drained  chan struct{}
	killOnce sync.Once
}

func (g *group) Start(context.Context) error {
	if err := g.startPlugin(); err != nil {
		return err
	}
	running, exited := context.WithCancel(context.Background())
	g.running = running
	g.drained = make(chan struct{})
	go func() {
		defer exited()
		_ = g.plugin.Wait() // ProcessState has the result
	}()
	go func() {
		defer close(g.drained)
		g.output.consume(g.pipe)
	}()
	return nil
}

func (g *group) startPlugin() error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writer.Close()
	g.pipe = reader
	g.plugin.Stdout = writer
	g.plugin.Stderr = writer
	g.members, err = system.StartGroup(g.plugin, g.socketDir)
	if err != nil {
		return errors.Join(err, reader.Close())
	}
	return nil
}

func (g *group) started() bool { return g.running != nil }

// Kill is kill for go-plugin.
func (g *group) Kill(context.Context) error {
	g.kill()
	return nil
}

// kill ends every process of the group and waits for the last of their output.
func (g *group) kill() {
	g.killOnce.Do(func() {
		g.members.Kill()
		_ = g.plugin.Process.Kill() // It may have left the group.
		<-g.running.Done()
		defer time.AfterFunc(drainTime, func() { _ = g.pipe.Close() }).Stop()
		<-g.drained
		_ = g.pipe.Close()
	})
}

func (g *group) Wait(context.Context) error {
	<-g.running.Done()
	return nil
}

// exitsWithin reports whether the plugin has ended by itself within the time.
func (g *group) exitsWithin(limit time.Duration) bool {
	select {
	case <-g.running.Done():
		return true
	case <-time.After(limit):
		return false
	}
}

func (g *group) ID() string {
	if !g.started() {
		return ""
	}
	return strconv.Itoa(g.plugin.Process.Pid)
}

// go-plugin sees the handshake alone; the rest of the output stays in g.output.
func (g *group) Stdout() io.ReadCloser { return g.output.handshake }
func (g *group) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

func (g *group) Name() string                    { return g.plugin.Path }
func (g *group) Diagnose(context.Context) string { return "" }

func (g *group) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (g *group) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
