// Package system has what differs between Unix and Windows: how a plugin's processes are held together and reached,
// how they are timed, and how programs are named. Each name is defined once for Unix and once for Windows, and
// this file has what the two share. Start at [StartGroup] and [PipesFor].
package system

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Pipes are this process's ends of two pipes to another.
type Pipes struct {
	In, Out *os.File
	// TheirIn and TheirOut are the paths by which the other process opens its ends.
	TheirIn, TheirOut string
	// Await returns once the other process, which must have been started, has its ends.
	Await func() error
}

// announce tells a command that has not started where its ends are.
func (p *Pipes) announce(cmd *exec.Cmd) {
	cmd.Env = append(cmd.Environ(), "UNSHUFFLE_INPUT="+p.TheirIn, "UNSHUFFLE_OUTPUT="+p.TheirOut)
}

// Close also ends any call that is waiting on the pipes.
func (p *Pipes) Close() error { return errors.Join(p.In.Close(), p.Out.Close()) }

// Stopwatch returns a function that gives the time since now, to a microsecond or better.
func Stopwatch() func() time.Duration {
	start := uptime()
	return func() time.Duration { return uptime() - start }
}

// IsPath tells a path from a bare name.
func IsPath(text string) bool {
	return strings.Contains(filepath.ToSlash(text), "/") || filepath.VolumeName(text) != ""
}

// Relative spells an absolute path from an absolute folder, with slashes, so that it means the same on
// every system. A path on another drive stays absolute.
func Relative(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Resolve starts a path from a folder, unless it is absolute.
func Resolve(folder, path string) string {
	if isRooted(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// isRooted also holds for a path such as \data or C:data, which Windows completes from the current drive or folder.
func isRooted(path string) bool {
	return filepath.VolumeName(path) != "" || strings.HasPrefix(filepath.ToSlash(path), "/")
}

// IsWithin reports whether a path is the folder or lies in it. It follows no links.
func IsWithin(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
