package benchmarks

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/plugins/admm"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/mixture"
	"github.com/unshuffle/unshuffle/plugins/onestep"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

func BenchmarkEstimators(b *testing.B) {
	for _, snr := range []float64{1, 5} {
		d := synth.Draw(data.PaperCell(500, 50, 20, 125, snr), 1, 0)
		problem := framework.Problem{X: d.X, Y: d.Y, Truth: framework.Truth{B: d.B, Permutation: d.Permutation, Sigma: &d.Sigma, H: &d.H}}
		for _, estimator := range append(oracle.New(), onestep.New(), altmin.New(), twostage.New(), mixture.New(), admm.New()) {
			info, err := estimator.Describe(nil)
			require.NoError(b, err)
			b.Run(fmt.Sprintf("snr=%g/estimator=%s", snr, info.Name), func(b *testing.B) {
				for b.Loop() {
					_, err := estimator.Fit(b.Context(), problem, nil)
					require.NoError(b, err)
				}
			})
		}
	}
}

// BenchmarkAutoOverOneStep has the ratio of their times in the suite's set-up partial: as the leaderboard takes it,
// which is a mean over the points, and at the median point.
func BenchmarkAutoOverOneStep(b *testing.B) {
	seconds := map[string][]float64{}
	study, err := os.ReadFile("suite/partial.yaml")
	require.NoError(b, err)
	copied := testkit.Write(b, b.TempDir(), "partial.yaml", string(study)) // Its figure goes beside it.
	line := "run " + copied + " --estimators auto,onestep --workers 1 --format csv"
	for _, row := range testkit.Start(b, testkit.Build(b, testkit.Compare), strings.Fields(line)...).Result().Rows(b) {
		if row["metric"] == "seconds" {
			seconds[row["estimator"]] = append(seconds[row["estimator"]], testkit.Number(b, row["estimate"]))
		}
	}
	ratios := floats.DivTo(make([]float64, len(seconds["auto"])), seconds["auto"], seconds["onestep"])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(floats.Sum(seconds["auto"])/floats.Sum(seconds["onestep"]), "×mean")
	b.ReportMetric(median(ratios), "×median")
}
