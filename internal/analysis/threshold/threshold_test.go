package threshold

import (
	"math"
	"math/rand/v2"
	"sort"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/analysis"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

func find(t *testing.T, axis string, trials int, recovers func(cell data.Cell, trial int) bool) *Search {
	s := &Search{Cell: data.PaperCell(500, 50, 20, 125, 5), Axis: axis, Metric: metric.Recovery}
	require.NoError(t, Result{Searches: []*Search{s}, Target: 0.9, Trials: trials}.Find(func(needs []analysis.Need) (all []record.Series, _ error) {
		for _, need := range needs {
			outcomes := make([]record.Outcome, need.Trials)
			for trial := range outcomes {
				if recovers(need.Cell, trial) {
					outcomes[trial].Values.Set(metric.Recovery, 1)
				}
			}
			all = append(all, record.Series{Outcomes: outcomes})
		}
		return all, nil
	}, func(float64) {}))
	return s
}

// Each trial has a difficulty of its own, which all the points share.
func TestIntervalsCoverAKnownCrossing(t *testing.T) {
	const z90, curves = 1.2815515655446004, 400
	rng, difficulty := rand.New(rand.NewPCG(1, 2)), make([]float64, 200)
	for axis, truth := range map[string]float64{data.SNR: 3 * math.Exp(0.5*z90), data.H: 300 - 60*z90} {
		covered := 0
		for range curves {
			for i := range difficulty {
				difficulty[i] = rng.NormFloat64()
			}
			s := find(t, axis, 200, func(cell data.Cell, trial int) bool {
				if axis == data.H {
					return float64(cell.H) <= 300-60*difficulty[trial]
				}
				return float64(cell.SNR) >= 3*math.Exp(0.5*difficulty[trial])
			})
			if s.Low <= truth && truth <= s.High {
				covered++
			}
			require.Less(t, s.High/s.Low, 1.8)
			if sort.Float64s(difficulty); axis == data.H {
				require.Equal(t, math.Floor(300-60*difficulty[179]), s.Estimate, "stopping early changed the answer")
			}
		}
		t.Logf("%s: %d of %d", axis, covered, curves)
		require.GreaterOrEqual(t, float64(covered)/curves, 0.94, axis)
	}
}

func TestTheEndsOfTheRange(t *testing.T) {
	share := func(percent int) func(data.Cell, int) bool {
		return func(_ data.Cell, trial int) bool { return trial%100 < percent }
	}
	for _, axis := range []string{data.SNR, data.H} {
		require.Equal(t, Never, find(t, axis, 200, share(50)).Status)
		require.Equal(t, Always, find(t, axis, 200, share(100)).Status)
		for _, s := range []*Search{find(t, axis, 200, share(89)), find(t, axis, 200, share(91)), find(t, axis, 20, share(100))} {
			require.Equal(t, summary.Measured, s.Status)
			require.True(t, math.IsNaN(s.Low) && math.IsNaN(s.High), "both sides are open")
		}
	}
	require.Equal(t, 500.0, find(t, data.H, 200, share(100)).Estimate)
}
