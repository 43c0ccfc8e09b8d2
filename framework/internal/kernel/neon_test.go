package kernel

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

var (
	symbol       = regexp.MustCompile(`kernel\.(neon[DS]\d+x\d+)`)
	backwardJump = regexp.MustCompile(`CBNZ R10, -(\d+)\(PC\)`)
)

// Emulation cannot time the kernels, so this reads them. The narrower tiles serve only a product's
// edges; -v prints their shares too.
func TestLongTheNEONProductsAreMostlyMultiplyAdds(t *testing.T) {
	testkit.Long(t)
	program := filepath.Join(t.TempDir(), "kernel.test")
	build := exec.Command("go", "test", "-c", "-o", program)
	build.Env = append(build.Environ(), "GOOS=linux", "GOARCH=arm64")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	listing, err := exec.Command("go", "tool", "objdump", "-s", `kernel\.neon[DS]`, program).Output()
	require.NoError(t, err)

	shares := map[string][]float64{}
	for _, function := range strings.Split(string(listing), "TEXT ")[1:] {
		name, lines := symbol.FindStringSubmatch(function)[1], strings.Split(function, "\n")
		for end, line := range lines {
			if jump := backwardJump.FindStringSubmatch(line); jump != nil {
				distance, _ := strconv.Atoi(jump[1])
				loop := lines[end-distance : end+1]
				shares[name] = append(shares[name], float64(strings.Count(strings.Join(loop, ""), "VFMLA"))/float64(len(loop)))
			}
		}
		t.Logf("%s: %.3f", name, shares[name])
	}
	for _, name := range []string{"neonD6x4", "neonS6x4", "neonS1x16"} {
		require.NotEmpty(t, shares[name], name)
		for _, share := range shares[name] {
			require.GreaterOrEqual(t, share, 0.7, name)
		}
	}
}
