package benchmarks

import (
	"flag"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

var allRows = flag.Bool("all", false, "check every row of testdata/recovery.csv, with 500 trials")

func TestMain(m *testing.M) {
	defer testkit.Cleanup()
	m.Run()
}

// recoveries runs compare on one cell and counts each estimator's exact recoveries.
func recoveries(t *testing.T, flags string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	result := testkit.Start(t, testkit.Build(t, testkit.Compare), strings.Fields(flags+" --format csv")...).Result()
	for _, row := range result.Rows(t) {
		if row["metric"] == "recovery" {
			require.Equal(t, "0", row["failed"])
			counts[row["estimator"]] = int(math.Round(testkit.Number(t, row["estimate"]) * testkit.Number(t, row["trials"])))
		}
	}
	return counts
}

// The reference counts come from an independent NumPy and SciPy implementation.
func TestLongRecoveryAgreesWithTheReference(t *testing.T) {
	if !*allRows {
		testkit.Long(t)
	}
	text, err := os.ReadFile("testdata/recovery.csv")
	require.NoError(t, err)
	cells := slices.Collect(slices.Chunk(testkit.ParseCSV(t, string(text)), 4))
	trials := "500"
	if !*allRows {
		cells, trials = [][]map[string]string{cells[2], cells[6], cells[13]}, "200"
	}
	limit := distuv.UnitNormal.Quantile(1 - 0.01/2/float64(4*len(cells)))
	for _, rows := range cells {
		cell := ""
		for _, axis := range []string{"n", "p", "m", "h", "snr"} {
			cell += " --" + axis + " " + rows[0][axis]
		}
		counts := recoveries(t, "--estimators onestep,oracle-b,altmin,twostage:sigma=known,mixture --trials "+trials+cell)
		for _, row := range rows {
			ours, n := float64(counts[row["estimator"]]), testkit.Number(t, trials)
			theirs, m := testkit.Number(t, row["recovered"]), testkit.Number(t, row["trials"])
			pooled := (ours + theirs) / (n + m)
			z := (ours/n - theirs/m) / math.Sqrt(max(pooled*(1-pooled), 1e-12)*(1/n+1/m))
			t.Logf("%s%s: %v of %v against %v of %v, z = %.2f", row["estimator"], cell, ours, n, theirs, m, z)
			assert.Less(t, math.Abs(z), limit)
			if lead := float64(counts["mixture"]) - ours; row["estimator"] != "oracle-b" {
				t.Logf("mixture leads it by %v", lead)
				assert.GreaterOrEqual(t, lead, -3*math.Sqrt(2*(n-ours+1)), "mixture is worse beyond Monte Carlo error")
			}
		}
	}
}
