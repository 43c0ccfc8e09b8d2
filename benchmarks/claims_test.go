package benchmarks

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func check(t *testing.T, args ...string) testkit.Result {
	t.Helper()
	return testkit.Start(t, testkit.Build(t, testkit.Compare), append([]string{"check"}, args...)...).Result()
}

func TestLongTheProjectsClaimsHold(t *testing.T) {
	testkit.Long(t)
	for file, count := range map[string]int{"paper": 11, "mixture": 10, "told": 5, "shuffles": 5, "families": 4} {
		t.Run(file, func(t *testing.T) {
			result := check(t, "claims/"+file+".yaml")
			require.Zero(t, result.Status, result.Stdout+result.Stderr)
			require.Contains(t, result.Stdout, fmt.Sprintf("%d claims: %d held", count, count))
		})
	}
}

func TestLongThePapersClaimsCatchABrokenOneStep(t *testing.T) {
	testkit.Long(t)
	text, err := os.ReadFile("claims/paper.yaml")
	require.NoError(t, err)
	broken, results := testkit.Build(t, testkit.Broken), t.TempDir()
	for mistake, status := range map[string]int{"inverse": 1, "minimise": 1, "identity": 1, "half": 1, "none": 3} {
		swapped := strings.Replace(string(text), "[onestep,", "[{label: onestep, name: '"+broken+":mistake="+mistake+"'},", 1)
		// One look is enough to catch each, and too few for the sound one to show 0.95.
		result := check(t, testkit.Write(t, t.TempDir(), "paper.yaml", swapped), "--trials", "50", "--out", results)
		require.Equal(t, status, result.Status, mistake+"\n"+result.Stdout+result.Stderr)
		require.NotContains(t, result.Stdout, "never helps", "caught by a crash, not by its answers")
	}
}
