package host

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// wrapFaulty returns a script that starts the plugin with these redirections.
func wrapFaulty(t *testing.T, redirections string) string {
	return testkit.Write(t, t.TempDir(), "wrapper", "#!/bin/sh\nexec "+testkit.Build(t, testkit.Faulty)+" "+redirections+"\n")
}

// wholeNumbers keep products exact.
func wholeNumbers(rng *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return float64(rng.IntN(2001) - 1000) }, m)
	return m
}

func TestEachFitGetsItsOwnDataWhateverAWrapperLeavesOfTheTray(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other")
	const fullRows = wire.TraySize / 8 / 64
	for redirections, hasTray := range map[string]bool{"": true, "3>&-": false, "4>&-": false, "3>" + other: false, "4>" + other: false} {
		e := describeFaulty(t, wrapFaulty(t, redirections), map[string]string{"fault": "scribble"})
		require.Equal(t, hasTray, e.Info.HasTray, redirections)
		session, rng := NewSession(Options{Timeout: time.Minute}), rand.New(rand.NewPCG(1, 1))
		for _, size := range [][3]int{{1, 1, 1}, {300, 7, 3}, {fullRows, 63, 1}, {fullRows + 1, 63, 1}, {300, 3, 7}} {
			problem := &data.Problem{X: wholeNumbers(rng, size[0], size[1]), Y: wholeNumbers(rng, size[0], size[2])}
			var want mat.Dense
			want.Mul(problem.X.T(), problem.Y)
			task := NewTask(problem)
			for range 2 {
				answer, err := session.Fit(t.Context(), e, task)
				require.NoError(t, err)
				require.True(t, mat.Equal(&want, answer.Coefficients), "%v with %q", size, redirections)
			}
			require.Equal(t, hasTray && size[0] <= fullRows, session.processes[e.processID()].tray.Holds(task.request(e)))
		}
		session.Close()
	}
	written, err := os.ReadFile(other)
	require.NoError(t, err)
	require.Empty(t, written)
}

func TestAFailureIsTheSameWithAndWithoutTheTray(t *testing.T) {
	for _, c := range []struct{ fault, cause, message string }{
		{"panic", plugin.CauseCrash, "panic: on purpose"},
		{"child-exit", plugin.CauseCrash, "exit status 7"},
		{"bytes", plugin.CauseError, "invalid UTF-8"},
		{"stop", plugin.CauseTimeout, "no answer within 200ms"},
	} {
		for _, redirections := range []string{"", "4>&-"} {
			options := Options{Timeout: time.Minute}
			if c.cause == plugin.CauseTimeout {
				options.Timeout = 200 * time.Millisecond
			}
			e := describeFaulty(t, wrapFaulty(t, redirections), map[string]string{"fault": c.fault})
			session := NewSession(options)
			_, err := session.Fit(t.Context(), e, WarmUp())
			session.Close()
			var failure *Failure
			require.ErrorAs(t, err, &failure)
			require.Equal(t, c.cause, failure.Cause)
			require.Contains(t, failure.Message, c.message)
		}
	}
}

func TestAStoppedPluginLeavesNoTrayBehind(t *testing.T) {
	held := func() (files, maps int) {
		open, err := os.ReadDir("/proc/self/fd")
		require.NoError(t, err)
		mapped, err := os.ReadFile("/proc/self/maps")
		require.NoError(t, err)
		return len(open), strings.Count(string(mapped), "unshuffle-tray")
	}
	const rounds = 5
	before, _ := held()
	for range rounds {
		for _, fault := range []string{"none", "exit"} {
			_, _ = fitFaulty(t, map[string]string{"fault": fault})
		}
		_, err := NewProbe(t.Context(), Plugin{Command: []string{"/no/such/plugin"}}, time.Minute)
		require.Error(t, err)
	}
	files, maps := held()
	require.Less(t, files, before+rounds) // The runtime opens a few files on first use.
	require.Zero(t, maps)
}
