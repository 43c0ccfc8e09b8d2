package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

type cleaningRun struct{ *testing.M }

func (m cleaningRun) Run() int {
	defer testkit.Cleanup()
	return m.M.Run()
}

// The test binary is also compare: testscript puts it on PATH under that name.
func TestMain(m *testing.M) {
	if err := os.Unsetenv("PYTHONUNBUFFERED"); err != nil { // it would hide a missing flush
		panic(err)
	}
	testscript.Main(cleaningRun{m}, map[string]func(){"compare": main, "compare-extended": extendedMain})
}

func TestScripts(t *testing.T) {
	faulty := testkit.Build(t, testkit.Faulty)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			return os.Symlink(faulty, env.WorkDir+"/faulty")
		},
	})
}

// small is a cell that is quick, and in which recovery is neither sure nor hopeless.
const small = " --n 60 --p 6 --m 6 --h 10 --snr 20 "

// unchecked spares plugins the calls that check them. A test can then count or await the study's own,
// and starts half as many interpreters.
const unchecked = " --unrepeatable all "

// start splits line at spaces; further arguments are passed as they are.
func start(t *testing.T, line string, args ...string) *testkit.Process {
	t.Helper()
	return testkit.Start(t, "compare", append(strings.Fields(line), args...)...)
}

func compare(t *testing.T, line string, args ...string) testkit.Result {
	t.Helper()
	return start(t, line, args...).Result()
}

// accuracy returns a command's CSV without times, sorted, and without the labels
// if they are to be ignored.
func accuracy(t *testing.T, result testkit.Result, ignore ...string) (rows []map[string]string) {
	t.Helper()
	for _, row := range result.Rows(t) {
		if !strings.HasPrefix(row["metric"], "seconds") && row["metric"] != "time_ratio" {
			for _, column := range ignore {
				delete(row, column)
			}
			rows = append(rows, row)
		}
	}
	require.NotEmpty(t, rows)
	slices.SortStableFunc(rows, func(a, b map[string]string) int { return strings.Compare(a["estimator"], b["estimator"]) })
	return rows
}

func requireRefusal(t *testing.T, result testkit.Result, message string) {
	t.Helper()
	require.Contains(t, result.Stderr, message)
	require.Equal(t, exitBadInput, result.Status)
	require.Empty(t, result.Stdout)
	require.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
}

// unwrapped joins the lines that a table's notes were broken into.
func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }
