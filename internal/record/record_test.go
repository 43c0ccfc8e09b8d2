package record_test

import (
	"math"
	"testing"
	"unique"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

func timed(trial int, status record.Status, cpu string, seconds float64) record.Outcome {
	machine := unique.Make(record.Machine{CPU: cpu})
	o := record.Outcome{Trial: trial, Status: status, Values: metric.NoValues(), Machine: machine}
	o.Values.Set(metric.Seconds, seconds)
	return o
}

func times(outcomes []record.Outcome) (seconds []float64) {
	for _, o := range outcomes {
		seconds = append(seconds, o.Value(metric.Seconds))
	}
	return seconds
}

func TestSetKeepsTheFirstSuccessOrTheLatestFailure(t *testing.T) {
	var set record.Set
	var key record.Key
	set.Add(key, timed(1, record.Failed, "", 1))
	set.Add(key, timed(2, record.OK, "", 2))
	set.Add(key, timed(5, record.Failed, "", 3))
	earlier := set.Outcomes(key)
	set.Add(key, timed(5, record.Failed, "", 4))
	set.Add(key, timed(2, record.OK, "", 5))
	set.Add(key, timed(1, record.OK, "", 6))
	set.Add(key, timed(1, record.Failed, "", 7))
	require.Equal(t, []float64{6, 2, 4}, times(set.Outcomes(key)))
	require.Equal(t, []float64{1, 2, 3}, times(earlier))
	require.Equal(t, []float64{2}, times(record.Between(set.Outcomes(key), 2, 5)))
}

func TestTimeRatiosPairLikeWithLike(t *testing.T) {
	ok := func(trial int, seconds float64) record.Outcome { return timed(trial, record.OK, "a", seconds) }
	a := []record.Outcome{ok(0, 1), ok(2, 6), ok(3, 1), ok(4, 1), ok(5, 1), ok(7, 1), ok(8, 1)}
	b := []record.Outcome{
		ok(1, 9), ok(2, 2), timed(3, record.Failed, "a", 1), timed(4, record.OK, "b", 1), ok(5, 0), ok(7, 4),
	}
	require.Equal(t, []float64{3, 0.25}, record.TimeRatios(a, b))
}

func TestAFailureCountsAgainstAShareOnly(t *testing.T) {
	failure := timed(0, record.Failed, "", 1)
	require.Zero(t, failure.Value(metric.Recovery))
	require.True(t, math.IsNaN(failure.Value(metric.BError)))

	series := record.Series{Outcomes: []record.Outcome{failure}}
	require.True(t, series.Measures(metric.Recovery))
	series.Told = plugin.NewTold("permutation")
	require.False(t, series.Measures(metric.Recovery), "it was told the answer")
	series = record.Series{Outcomes: []record.Outcome{failure, timed(1, record.OK, "", 1)}}
	require.False(t, series.Measures(metric.Recovery), "it answered without a permutation")
}
