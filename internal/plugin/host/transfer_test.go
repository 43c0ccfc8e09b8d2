package host

import (
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// wholeNumbers keep products exact.
func wholeNumbers(rng *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return float64(rng.IntN(2001) - 1000) }, m)
	return m
}

func TestEachFitGetsItsOwnDataThoughThePluginOverwritesIt(t *testing.T) {
	e := describeFaulty(t, testkit.Build(t, testkit.Faulty), map[string]string{"fault": "scribble"})
	session, rng := NewSession(Options{Timeout: time.Minute}), rand.New(rand.NewPCG(1, 1))
	defer session.Close()
	for _, size := range [][3]int{{1, 1, 1}, {300, 7, 3}, {wire.Window/8/64 + 1, 63, 1}, {300, 3, 7}} {
		problem := &data.Problem{X: wholeNumbers(rng, size[0], size[1]), Y: wholeNumbers(rng, size[0], size[2])}
		var want mat.Dense
		want.Mul(problem.X.T(), problem.Y)
		task := NewTask(problem)
		for range 2 {
			answer, err := session.Fit(t.Context(), e, task)
			require.NoError(t, err)
			require.True(t, mat.Equal(&want, answer.Coefficients), size)
		}
	}
}

func TestAnAnswerThatCannotBeSentIsThePluginsError(t *testing.T) {
	_, err := fitFaulty(t, map[string]string{"fault": "bytes"})
	var failure *Failure
	require.ErrorAs(t, err, &failure)
	require.Equal(t, plugin.CauseError, failure.Cause)
	require.Contains(t, failure.Message, "invalid UTF-8")
}

func TestAStoppedPluginLeavesNoOpenFile(t *testing.T) {
	held := func() int {
		open, err := os.ReadDir("/dev/fd")
		require.NoError(t, err)
		return len(open)
	}
	const rounds = 5
	before := held()
	for range rounds {
		for _, fault := range []string{"none", "exit"} {
			_, _ = fitFaulty(t, map[string]string{"fault": fault})
		}
		_, err := NewProbe(t.Context(), Plugin{Command: []string{"/no/such/plugin"}}, time.Minute)
		require.Error(t, err)
	}
	require.Less(t, held(), before+rounds) // The runtime opens a few files on first use.
}
