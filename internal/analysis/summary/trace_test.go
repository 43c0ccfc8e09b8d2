package summary_test

import (
	"testing"
	"unique"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/record"
)

func TestAFitThatHasStoppedStaysInTheMedian(t *testing.T) {
	var s record.Series
	for trial, run := range [][]float64{{5, 1}, {2}, {9, 8, 7}} {
		o := record.Outcome{Trial: trial, Values: metric.NoValues(), Trace: record.Trace{"loss": run}}
		o.Machine = unique.Make(record.Machine{CPU: "any"})
		s.Outcomes = append(s.Outcomes, o)
	}
	steps := summary.Summarize([]record.Series{s}, summary.Options{}).Rows()[0].Steps("loss")
	require.Len(t, steps, 3)
	for i, median := range []float64{5, 2, 2} {
		require.Equal(t, median, steps[i].Estimate)
		require.Equal(t, 3, steps[i].Covered)
		require.Equal(t, 3-i, steps[i].Running)
	}
}
