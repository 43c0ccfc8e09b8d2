package host

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestMain(m *testing.M) {
	status := m.Run()
	testkit.Cleanup()
	os.Exit(status)
}

// fitFaulty fits once, in a session of its own.
func fitFaulty(t *testing.T, values map[string]string) (Answer, error) {
	e := describeFaulty(t, testkit.Build(t, testkit.Faulty), values)
	session := NewSession(Options{Timeout: time.Minute})
	defer session.Close()
	return session.Fit(t.Context(), e, WarmUp())
}

func describeFaulty(t *testing.T, binary string, values map[string]string) *Estimator {
	probe, err := NewProbe(t.Context(), Plugin{Command: []string{binary}, File: binary}, time.Minute)
	require.NoError(t, err)
	defer probe.Close()
	e, err := probe.Describe(t.Context(), "faulty", values)
	require.NoError(t, err)
	return e
}

func TestAKillForWantOfMemoryIsNotThePluginsFault(t *testing.T) {
	original := memoryKills
	t.Cleanup(func() { memoryKills = original })
	requireCrash := func(fault string) {
		_, err := fitFaulty(t, map[string]string{"fault": fault})
		var failure *Failure
		require.ErrorAs(t, err, &failure)
		require.Equal(t, plugin.CauseCrash, failure.Cause)
	}

	memoryKills = func() string { return "3" }
	requireCrash("term")

	kills := 0
	memoryKills = func() string {
		kills++
		return strconv.Itoa(kills)
	}
	requireCrash("exit") // Some other process was killed.
	_, err := fitFaulty(t, map[string]string{"fault": "term"})
	require.ErrorContains(t, err, "ran out of memory")
	require.NotErrorAs(t, err, new(*Failure))
}

func TestAPluginGetsOnlyTheTruthThatItAsksFor(t *testing.T) {
	answer, err := fitFaulty(t, map[string]string{"fault": "report", "needs": "ph"})
	require.NoError(t, err)
	require.Contains(t, answer.Warnings, "b=false p=true s=false h=true")
}
