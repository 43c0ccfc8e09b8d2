package benchmarks

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const firstRelease = "79e808c"

// medianSeconds runs a program's study on one worker, and returns the median time and the share of wrong rows.
func medianSeconds(b *testing.B, program, line string) (seconds, wrongRows float64) {
	estimates, _ := measuredBy(b, program, line+" --workers 1")
	require.Len(b, estimates, 1)
	only := slices.Collect(maps.Values(estimates))[0]
	return only["seconds"], only["wrong_rows"]
}

// BenchmarkFewResponses times oracle-b at three sizes in turn.
func BenchmarkFewResponses(b *testing.B) {
	for _, m := range []int{2, 3} {
		b.Run(fmt.Sprint("m=", m), func(b *testing.B) { timeGrowth(b, m) })
	}
}

func timeGrowth(b *testing.B, m int) {
	const cell = "--estimators oracle-b --p 5 --m %d --b gaussian --snr 100 --n %d --trials %d --seed %d"
	sizes, trials := []int{2000, 20_000, 200_000}, []int{9, 3, 1}
	times := make([][]float64, len(sizes))
	for seed := 1; seed <= 7; seed++ {
		for i, n := range sizes {
			seconds, _ := medianSeconds(b, testkit.Build(b, testkit.Compare), fmt.Sprintf(cell, m, n, trials[i], seed))
			times[i] = append(times[i], seconds)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, n := range sizes {
		b.ReportMetric(1000*median(times[i]), fmt.Sprint("ms-", n))
		if i > 0 {
			b.ReportMetric(median(times[i])/median(times[i-1]), fmt.Sprint("×to-", n))
		}
	}
}

// BenchmarkRepeatedMatching times altmin beside that of the first release, whose commit it needs.
func BenchmarkRepeatedMatching(b *testing.B) {
	dir := b.TempDir()
	const build = `git -C .. archive "$0" | tar -x -C "$1" && go build -C "$1" -o released ./cmd/compare`
	output, err := exec.Command("sh", "-c", build, firstRelease, dir).CombinedOutput()
	require.NoError(b, err, "%s", output)
	var ours, theirs []float64
	for seed := 1; seed <= 7; seed++ {
		line := fmt.Sprint("--estimators altmin --n 5000 --p 3 --m 2 --snr 100 --trials 1 --seed ", seed)
		now, got := medianSeconds(b, testkit.Build(b, testkit.Compare), line)
		then, want := medianSeconds(b, filepath.Join(dir, "released"), line)
		require.Equal(b, want, got)
		ours, theirs = append(ours, now), append(theirs, then)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "s")
	b.ReportMetric(median(theirs)/median(ours), "×first-release")
}
