package benchmarks

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// measured runs compare, and returns each estimator's estimates by metric, and the largest process's peak.
func measured(t testing.TB, line string) (estimates map[string]map[string]float64, mebibytes float64) {
	return measuredBy(t, testkit.Build(t, testkit.Compare), line)
}

func measuredBy(t testing.TB, program, line string) (estimates map[string]map[string]float64, mebibytes float64) {
	process := testkit.Start(t, program, strings.Fields(line+" --format csv")...)
	estimates = map[string]map[string]float64{}
	for _, row := range process.Result().Rows(t) {
		if estimates[row["estimator"]] == nil {
			estimates[row["estimator"]] = map[string]float64{}
		}
		if row["estimate"] != "" {
			estimates[row["estimator"]][row["metric"]] = testkit.Number(t, row["estimate"])
		}
	}
	return estimates, float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// BenchmarkBlocks re-links a million rows within blocks of 100. Times are medians of three trials.
func BenchmarkBlocks(b *testing.B) {
	needPeers(b)
	const cell = "--p 10 --m 5 --h 0.3n --snr 100 --b gaussian --block 100 --tell blocks --trials 3 --workers 1 --estimators "
	small, _ := measured(b, "--n 100000 "+cell+"mixture")
	large, memory := measured(b, "--n 1000000 "+cell+"mixture")
	require.Less(b, large["mixture"]["wrong_rows"], 0.01)

	const raw, distance = "./peers/blocks.py", "./peers/blocks.py:costs=distance"
	race, _ := measured(b, "--n 1000000 "+cell+"oracle-b,"+raw+","+distance)
	require.Equal(b, race[distance]["perm_distance"], race["oracle-b"]["perm_distance"])
	two, _ := measured(b, "--n 1000000 --threads 2 "+cell+"oracle-b")
	ours := race["oracle-b"]["seconds"]

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(large["mixture"]["seconds"], "s-mixture")
	b.ReportMetric(large["mixture"]["seconds"]/small["mixture"]["seconds"], "×tenth")
	b.ReportMetric(memory, "MiB")
	b.ReportMetric(ours, "s-oracle")
	b.ReportMetric(race[raw]["seconds"]/ours, "×scipy-raw")
	b.ReportMetric(race[distance]["seconds"]/ours, "×scipy-distance")
	b.ReportMetric(ours/two["oracle-b"]["seconds"], "×two-threads")
}
