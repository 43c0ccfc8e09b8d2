package runner

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

func TestTheLowestCgroupLimitCounts(t *testing.T) {
	for want, files := range map[float64]map[string]string{
		1000: { // A Slurm job's limit is above its task's cgroup.
			"proc/self/cgroup":                  "0::/job/task\n",
			"sys/fs/cgroup/job/task/memory.max": "max\n",
			"sys/fs/cgroup/job/memory.max":      "1000\n",
			"sys/fs/cgroup/memory.max":          "5000\n",
		},
		2000: { // A version 1 container sees the host's path, but only its own part of the tree.
			"proc/self/cgroup":                           "5:cpu:/a\n4:blkio,memory:/docker/abc\n0::/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n",
		},
		math.Inf(1): {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		require.Equal(t, want, cgroupLimit(root))
	}
}
