package record_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

// choose tunes on four trials, with these values for each candidate. NaN is a time-out.
func choose(m *metric.Metric, values ...[]float64) *record.Choice {
	var known record.Set
	tuning := record.Tuning{Metric: m.Name, Trials: 4}
	for i, own := range values {
		e := plugin.Estimator{Identity: plugin.Identity{Params: fmt.Sprintf(`{"c":"%d","fixed":"x"}`, i)}}
		tuning.Candidates = append(tuning.Candidates, e)
		for trial, v := range own {
			o := record.Outcome{Trial: trial, Values: metric.NoValues()}
			o.Values.Set(m, v)
			if math.IsNaN(v) {
				o.Status = record.Failed
				o.Detail = &plugin.Detail{Cause: plugin.CauseTimeout}
			}
			known.Add(record.Key{Source: record.Source{Seed: record.TuningSeed(1)}, Identity: e.Identity}, o)
		}
	}
	return tuning.Choose(&known, record.Source{Seed: 1})
}

func TestTheChoiceOfACandidate(t *testing.T) {
	failed := math.NaN()
	ones, twos := []float64{1, 1, 1, 1}, []float64{2, 2, 2, 2}
	require.Equal(t, "c=1", choose(metric.BError, twos, ones).Setting())
	require.Equal(t, "c=1", choose(metric.Recovery, []float64{0, 0, 1, 1}, []float64{1, failed, 1, 1}).Setting())
	require.Equal(t, "c=1", choose(metric.BError, []float64{0, 0, 0, failed}, twos).Setting(), "failing is no way to win")
	require.Equal(t, "c=1", choose(metric.BError, []float64{failed, failed, failed}, twos).Setting(), "skipped trials never come")
	require.Equal(t, "c=0", choose(metric.BError, append(ones, 100), twos).Setting(), "further trials do not count")

	require.Equal(t, 1, choose(metric.BError, []float64{0, 0, 0, failed}, twos).Failed)

	tie := choose(metric.BError, twos, ones, ones)
	require.Equal(t, "c=1", tie.Setting())
	require.Equal(t, 1, tie.Tied)
	early := choose(metric.BError, ones, twos[:3])
	require.False(t, early.Made())
	require.Equal(t, 1, early.Missing)
	require.ErrorContains(t, choose(metric.Unknown("objective"), ones, twos).Problem, "a higher or a lower")
}
