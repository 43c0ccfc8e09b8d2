//go:build unix

package system

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// watchdog leads the process group. Its input ends when this process does,
// however that happens, and it then kills the group. Being a separate process, it
// works even if the plugin is stopped, stuck, or written in another language.
const watchdog = `trap '' HUP INT TERM; read -r _; rm -rf "$1"; kill -s KILL 0`

// Group is a process and its descendants. Ctrl-C does not reach them, and they end when this process does.
type Group struct {
	leader   *exec.Cmd
	lifeline io.Closer
}

// StartGroup starts the command in a process group. If this process dies, the private folder is removed too.
func StartGroup(cmd *exec.Cmd, private string) (*Group, error) {
	leader := exec.Command("/bin/sh", "-c", watchdog, "compare-watchdog", private)
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	group := &Group{leader: leader, lifeline: lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		group.Kill()
		return nil, err
	}
	return group, nil
}

// Kill ends every process of the group. Call it once.
func (g *Group) Kill() {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
	_ = g.lifeline.Close()
	_ = g.leader.Wait()
}

// EndedFromOutside reports whether a process ended as it would if a user or the system had ended it.
func EndedFromOutside(state *os.ProcessState) bool {
	signal := state.Sys().(syscall.WaitStatus).Signal()
	return signal == syscall.SIGTERM || signal == syscall.SIGKILL || signal == syscall.SIGHUP
}

// EndAlike ends this process as another was ended from outside.
func EndAlike(state *os.ProcessState) {
	_ = syscall.Kill(os.Getpid(), state.Sys().(syscall.WaitStatus).Signal())
	time.Sleep(time.Minute)
}

// AwaitOrphaned returns when the parent of this process, which has this ID, has ended.
func AwaitOrphaned(parent int) {
	for os.Getppid() == parent {
		time.Sleep(200 * time.Millisecond)
	}
}
