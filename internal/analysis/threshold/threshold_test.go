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
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

var snrValues = SNRLattice()

func find(t *testing.T, axis string, trials int, recovers func(cell data.Cell, trial int) bool) *Search {
	values := map[string][]float64{data.SNR: snrValues, data.H: HLattice(500), data.P: lattice(1, 500, true)}
	line := study.LineThrough(data.PaperCell(500, 50, 20, 125, 5), axis, values[axis])
	line.Closed = axis != data.SNR
	s := &Search{Line: line, Metric: metric.Recovery, Scan: axis == data.P}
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
func TestLongIntervalsCoverAKnownCrossing(t *testing.T) {
	testkit.Long(t)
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

func TestAScanFindsTheHardSideOfAHump(t *testing.T) {
	s := find(t, data.P, 200, func(cell data.Cell, _ int) bool { return cell.P >= 10 && cell.P <= 30 })
	require.Equal(t, []float64{30, 30, 31}, []float64{s.Estimate, s.Low, s.High})
	require.Contains(t, s.Notes[0], "not monotone")

	s = find(t, data.P, 200, func(cell data.Cell, _ int) bool { return cell.P >= 100 })
	require.Equal(t, summary.Measured, s.Status)
	require.True(t, math.IsNaN(s.Estimate), "the range is the wrong way round")
}

func TestLatticesRunFromHardToEasy(t *testing.T) {
	require.Equal(t, []float64{3, 2, 1, 0}, lattice(0, 3, true))
	require.Equal(t, []float64{-1, 0, 1}, lattice(1, -1, true))
	require.Equal(t, []float64{1234, 1230, 1220}, lattice(1, 1234, true)[:3])
	require.Equal(t, []float64{-0.5, -0.49}, lattice(0.5, -0.5, false)[:2])
	require.Len(t, lattice(1, math.Nextafter(1, 2), false), 2)
}
