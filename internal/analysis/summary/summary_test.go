package summary

import (
	"math"
	"slices"
	"strings"
	"testing"
	"unique"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/runner"
)

// series reads a letter a trial: recovered, wrong, failed, not applicable, or - for missing.
func series(label, trials, cpu string, seconds float64) record.Series {
	s := record.Series{Estimator: plugin.Estimator{Label: label, Identity: plugin.Identity{Name: label}}}
	for trial, letter := range trials {
		o := record.Outcome{Trial: trial, Values: metric.NoValues(), Machine: unique.Make(record.Machine{CPU: cpu})}
		switch letter {
		case '-':
			s.Missing++
			continue
		case 'r':
			o.Values = firstValues(1, 0, 0, 0.1, 0.1, seconds)
		case 'w':
			o.Values = firstValues(0, 0.5, 3, 0.3, 0.3, seconds)
		case 'f':
			o.Status, o.Detail = record.Failed, &plugin.Detail{Cause: plugin.CauseCrash}
		case 'n':
			o.Status, o.Detail = record.NotApplicable, &plugin.Detail{Message: "too big"}
		}
		s.Outcomes = append(s.Outcomes, o)
	}
	return s
}

func TestFailuresStayInTheDenominatorAndMissingTrialsDoNot(t *testing.T) {
	r := Summarize([]record.Series{series("a", "rrwfn--", "", 1), series("b", "fff", "", 1), series("c", "nnn", "", 1)}, Options{})
	rows := r.Blocks[0].Rows
	require.Equal(t, stats.Wilson(2, 5, Alpha), rows[0].Value(metric.Recovery).Interval)
	require.Equal(t, 3, rows[0].Value(metric.WrongRows).Covered)
	require.Contains(t, rows[0].Notes, "2 of 7 trials are missing")
	require.Contains(t, rows[0].Notes, "wrong_rows covers 3 of 5 trials")
	require.Equal(t, stats.Wilson(0, 3, Alpha), rows[1].Value(metric.Recovery).Interval)
	require.Equal(t, Absent, rows[2].Value(metric.Recovery).Kind)
	require.Equal(t, []string{"b"}, r.AlwaysFailed())
}

func TestTimesFromDifferentCPUsAreNeverPooled(t *testing.T) {
	mixed := series("a", "rrr", "laptop", 6)
	mixed.Outcomes = append(mixed.Outcomes, series("a", "---rrrrr", "cluster", 100).Outcomes...)
	yardstick := series("oracle-b", "rrrrrrrr", "laptop", 2)
	yardstick.Told = "b"
	rows := Summarize([]record.Series{mixed, yardstick, series("c", "rr", "desktop", 9)}, Options{Yardstick: "oracle-b"}).Blocks[0].Rows

	require.Equal(t, 6.0, rows[0].Value(metric.Seconds).Estimate)
	require.Equal(t, 3.0, rows[0].Values[metric.TimeRatio].Estimate)
	require.Equal(t, 3, rows[0].Values[metric.TimeRatio].Covered)
	require.Contains(t, strings.Join(rows[0].Notes, ""), "5 more fits")
	require.Equal(t, 8, rows[0].Value(metric.Recovery).Covered)
	require.True(t, rows[2].OtherMachine)
	require.True(t, math.IsNaN(rows[2].Values[metric.TimeRatio].Estimate))
}

func TestDifferencesUseCommonTrialsAndHolm(t *testing.T) {
	rows := Summarize([]record.Series{
		series("rival", "wwwwwwwfr-r", "", 1),
		series("a", "rrrrrrrrrr-", "", 1),
		series("b", "rwwwwwwww", "", 1),
	}, Options{Versus: "rival"}).Blocks[0].Rows
	require.Empty(t, rows[0].Differences)
	recovery := rows[1].Differences[0]
	require.Equal(t, stats.PairedShares(8, 0, 9, Alpha), recovery.Interval)
	require.InDelta(t, 2.0/256, recovery.P, 1e-12)
	require.InDelta(t, 4.0/256, recovery.HolmP, 1e-12)
	require.Equal(t, 8, rows[1].Differences[1].Covered)
	require.InDelta(t, -0.5*7/8, rows[1].Differences[1].Estimate, 1e-12)
}

// The exact chance that the interval at the stopping time holds the true rate.
func TestStoppingAtAPrecisionKeepsCoverage(t *testing.T) {
	for _, rate := range []float64{0.02, 0.1, 0.3, 0.5, 0.85, 0.95, 0.99} {
		running, covered := []float64{1}, 0.0 // by number of successes
		for n := 1; n <= 2500; n++ {
			running = append(running, 0)
			for k := n; k > 0; k-- {
				running[k] = running[k]*(1-rate) + running[k-1]*rate
			}
			running[0] *= 1 - rate
			for k := 0; k <= n && n%runner.Batch == 0; k++ {
				if v := (Value{Interval: stats.Wilson(k, n, Alpha)}); v.HalfWidth() <= 0.02 || n == 2500 {
					if v.Low <= rate && rate <= v.High {
						covered += running[k]
					}
					running[k] = 0
				}
			}
		}
		t.Logf("rate %v: coverage %.3f", rate, covered)
		require.Greater(t, covered, 0.93)
	}
}

func TestTheBestAndThoseTiedWithItAreMarked(t *testing.T) {
	var all []record.Series
	for _, recovered := range []int{30, 28, 10, 40} {
		s := record.Series{Estimator: plugin.Estimator{Told: map[bool]plugin.Told{true: "b"}[recovered == 40]}}
		for trial := range 40 {
			o := record.Outcome{Trial: trial, Machine: unique.Make(record.Machine{})}
			if trial < recovered {
				o.Values.Set(metric.Recovery, 1)
			}
			s.Outcomes = append(s.Outcomes, o)
		}
		all = append(all, s)
	}
	var marks []bool
	for _, row := range Summarize(all, Options{}).Blocks[0].Rows {
		marks = append(marks, row.Best[metric.Recovery.Name])
	}
	require.Equal(t, []bool{true, true, false, false}, marks)
}

func TestFailingOnTheHardTrialsEarnsNoBoldType(t *testing.T) {
	rows := Summarize([]record.Series{series("picky", "rrrfff", "", 1), series("whole", "rrrwww", "", 1)}, Options{}).Blocks[0].Rows
	require.Less(t, rows[0].Value(metric.BError).Estimate, rows[1].Value(metric.BError).Estimate)
	require.Equal(t, []bool{false, true}, []bool{rows[0].Best[metric.BError.Name], rows[1].Best[metric.BError.Name]})
}

func TestTimesFromTwoCPUsHaveNoDifference(t *testing.T) {
	for cpu, want := range map[string]bool{"laptop": true, "cluster": false} {
		rows := Summarize([]record.Series{series("rival", "rrr", "laptop", 1), series("a", "rrr", cpu, 2)}, Options{Versus: "rival"}).Blocks[0].Rows
		require.Equal(t, want, slices.ContainsFunc(rows[1].Differences, func(d Difference) bool { return d.Metric.Timed }), cpu)
	}
}

func TestAnAnswerWithoutAPermutationIsNoRecovery(t *testing.T) {
	s := series("a", "rrrr", "", 1)
	s.Outcomes[0].Values.Set(metric.Recovery, math.NaN())
	require.Equal(t, stats.Wilson(3, 4, Alpha), Summarize([]record.Series{s}, Options{}).Blocks[0].Rows[0].Value(metric.Recovery).Interval)
}
