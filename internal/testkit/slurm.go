//go:build unix

package testkit

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The communication parameters keep the daemons off every interface but the host's own.
const slurmConf = `ClusterName=test
SlurmctldHost=HOST(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=DIR/munge.sock
SlurmUser=USER
SlurmdUser=USER
StateSaveLocation=DIR/state
SlurmdSpoolDir=DIR/spool
SlurmctldPidFile=DIR/controller.pid
SlurmdPidFile=DIR/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=HOST NodeAddr=127.0.0.1 CPUs=2 RealMemory=1000
PartitionName=main Nodes=ALL Default=YES State=UP
`

// StartSlurm runs a cluster of one node with two CPUs on loopback, until the test ends.
func StartSlurm(t *testing.T) {
	t.Helper()
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		if _, err := exec.LookPath(program); err != nil {
			Skip(t, "needs Slurm: "+program+" is not on PATH")
		}
	}
	dir, err := os.MkdirTemp("", "slurm") // short, for the sockets' paths
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	host, err := os.Hostname()
	require.NoError(t, err)
	me, err := user.Current()
	require.NoError(t, err)
	addresses, err := net.LookupIP(host)
	exposed := func(ip net.IP) bool { return !ip.IsLoopback() }
	if err != nil || slices.ContainsFunc(addresses, exposed) {
		Skip(t, "Slurm listens on the address of "+host+", which is not loopback")
	}
	host, _, _ = strings.Cut(host, ".")
	conf := strings.NewReplacer("HOST", host, "DIR", dir, "USER", me.Username).Replace(slurmConf)
	ports := fmt.Sprintf("SlurmctldPort=%d\nSlurmdPort=%d\n", freePort(t), freePort(t))
	t.Setenv("SLURM_CONF", Write(t, dir, "slurm.conf", ports+conf))

	in := func(name string) string { return filepath.Join(dir, name) }
	require.NoError(t, os.WriteFile(in("key"), []byte(rand.Text()+rand.Text()), 0o600))
	startDaemon(t, "munged", "-F", "--force", "--key-file="+in("key"),
		"--socket="+in("munge.sock"), "--pid-file="+in("munge.pid"), "--seed-file="+in("seed"))
	Await(t, "munged did not start", func() bool { _, err := os.Stat(in("munge.sock")); return err == nil })
	startDaemon(t, "slurmctld", "-D")
	startDaemon(t, "slurmd", "-D")
	Await(t, "the node did not come up", func() bool { return Slurm("sinfo", "-h", "-o", "%t") == "idle" })
	t.Cleanup(func() {
		Slurm("scancel", "--partition=main")
		AwaitEmptyQueue(t)
	})
}

// Slurm returns what one of its commands prints.
func Slurm(command string, args ...string) string {
	output, _ := exec.Command(command, args...).CombinedOutput()
	return strings.TrimSpace(string(output))
}

// AwaitEmptyQueue waits for every job to end.
func AwaitEmptyQueue(t *testing.T) {
	t.Helper()
	require.Eventually(t, func() bool { return Slurm("squeue", "-h") == "" }, 2*time.Minute, 100*time.Millisecond)
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func startDaemon(t *testing.T, program string, args ...string) {
	var log strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stdout = &log
	cmd.Stderr = &log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = time.Second
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s:\n%s", program, log.String())
		}
	})
}
