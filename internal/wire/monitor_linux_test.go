package wire

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// The monitor is the one thread that naps while the others work or wait, so this fails if a new
// runtime starts another thread first.
func TestTheThreadThatIsQuietedIsTheMonitor(t *testing.T) {
	before, err := unix.SchedGetAttr(0, 0)
	require.NoError(t, err)
	if before.Policy != unix.SCHED_NORMAL {
		t.Skip("the tests were started under another scheduling policy")
	}
	QuietMonitor()
	for start := time.Now(); time.Since(start) < time.Minute; {
		threads, err := filepath.Glob("/proc/self/task/*")
		require.NoError(t, err)
		for _, thread := range threads {
			call, _ := os.ReadFile(filepath.Join(thread, "syscall"))
			id, _ := strconv.Atoi(filepath.Base(thread))
			attributes, err := unix.SchedGetAttr(id, 0)
			if err == nil && attributes.Policy == unix.SCHED_BATCH && strings.HasPrefix(string(call), strconv.Itoa(unix.SYS_NANOSLEEP)+" ") {
				require.NotEqual(t, os.Getpid(), id)
				require.Equal(t, before.Nice, attributes.Nice)
				return
			}
		}
	}
	t.Fatal("no batch thread was seen napping")
}
