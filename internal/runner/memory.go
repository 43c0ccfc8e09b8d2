package runner

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/mem"
)

// availableMemory is in bytes, and infinite if unknown. The words say who sets it.
func availableMemory() (bytes float64, owner string) {
	machine := math.Inf(1)
	if memory, err := mem.VirtualMemory(); err == nil {
		machine = float64(memory.Total)
	}
	if limit := cgroupLimit(os.DirFS("/")); limit < machine {
		return limit, "this job's cgroup allows"
	}
	return machine, "this machine has"
}

// cgroupLimit is the lowest limit on this process's cgroup and those above it, as a container or
// Slurm sets them. A container sees its own cgroup at the root of the tree.
func cgroupLimit(root fs.FS) float64 {
	lowest := math.Inf(1)
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup") // Other systems have none.
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		var tree, file string
		switch {
		case len(fields) < 3:
			continue
		case fields[1] == "":
			tree, file = "sys/fs/cgroup", "memory.max"
		case slices.Contains(strings.Split(fields[1], ","), "memory"):
			tree = "sys/fs/cgroup/memory"
			file = "memory.limit_in_bytes"
		default:
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(tree, group, file))
			if limit, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
				lowest = min(lowest, limit)
			}
			if group == "/" {
				break
			}
		}
	}
	return lowest
}
