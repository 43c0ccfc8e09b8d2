package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestAccuracyDoesNotDependOnHowAStudyIsRun(t *testing.T) {
	const common = "--trials 12 --format csv --n 60 --p 6 --h 10 "
	alone := accuracy(t, compare(t, common+"--m 6 --snr 20 --workers 1 --estimators onestep,altmin,twostage,oracle"))
	grid := accuracy(t, compare(t, common+"--m 3,6 --snr inf,20 --workers 3 --estimators oracle,twostage,onestep,altmin"))
	require.Equal(t, alone, slices.DeleteFunc(grid, func(row map[string]string) bool { return row["m"] != "6" || row["snr"] != "20" }))
	require.NotEqual(t, accuracy(t, compare(t, common+"--m 6 --snr 20 --seed 2"), "seed")[3], accuracy(t, compare(t, common+"--m 6 --snr 20"), "seed")[3])
}

func TestAStandalonePluginEqualsTheBuiltin(t *testing.T) {
	const common = small + "--trials 20 --format csv --estimators"
	require.Equal(t,
		accuracy(t, compare(t, common, "onestep"), "estimator"),
		accuracy(t, compare(t, common, testkit.Build(t, testkit.OneStep)), "estimator"))
}

func TestBadInputIsRefusedInOneLine(t *testing.T) {
	many := strings.Repeat("2,", 400) + "2"
	for line, message := range map[string]string{
		"--estimators onestp":               `unknown estimator "onestp"; did you mean "onestep"?`,
		"--estimators onestep,":             "empty name",
		"--estimators altmin:iteration=3":   `did you mean "iterations"?`,
		"--estimators onestep:c=3":          `unknown parameter "c"; there are none`,
		"--estimators altmin:iterations=-1": `iterations is "-1"; use a whole number, 0 or more`,
		"--estimators altmin:5":             "write altmin:NAME=VALUE",
		"--estimators twostage:c=0":         "use a number above 0",
		"--estimators twostage:c=1:c=2":     "given twice",
		"--estimators twostage:sigma=3":     "use estimated or known",
		"--estimators ./absent":             "there is no file",
		"--h 1":                             "--h 1: one row cannot move alone; use 0 or at least 2",
		"--n 6 --p 2":                       "the default h 0.25n: that is 1 when n is 6",
		"--h 501":                           "--h 501: more moved rows",
		"--h 0.3":                           "a share of n such as 0.25n",
		"--p 501":                           "--p 501: more predictors",
		"--p 0.001n":                        "that is 0 when n is 500",
		"--n 0":                             "--n 0: use a whole number, 1 or more",
		"--p 0":                             "--p 0",
		"--m 0":                             "--m 0",
		"--snr 0":                           "--snr 0: use a ratio above 0",
		"--snr 2,-1":                        "--snr -1",
		"--snr NaN":                         "--snr NaN",
		"--snr 2,,3":                        `--snr ""`,
		"--trials 0":                        "--trials 0",
		"--workers 0":                       "--workers 0",
		"--seed -1":                         "--seed -1",
		"--timeout 5":                       "such as 30s",
		"--format xml":                      `unknown --format "xml"`,
		"--trails 3":                        "unknown flag",
		"lst":                               `did you mean "list"?`,
		"--n 10000000":                      "the limit is 1 GiB",
		"--n 1e30":                          "the limit is",
		"--trials 20000000":                 "split the study",
		"--snr " + many + " --m " + many:    "the limit is 100000",
		"--n 1000000 --workers 1024 --trials 1024": "GiB of memory",
	} {
		requireRefusal(t, compare(t, line), message)
	}
}

func TestAFileThatIsNoPluginIsNamedBeforeAnyWork(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct{ content, message string }{
		"text":    {"some notes\n", "not a plugin: it cannot be run"},
		"script":  {"#!/bin/sh\necho hello\n", `it printed "hello"`},
		"endless": {"#!/bin/sh\nexec yes\n", "no handshake"},
		"future":  {"#!/bin/sh\necho \"1|2|unix|$PLUGIN_UNIX_SOCKET_DIR/s|grpc|\"\nsleep 60\n", "protocol version 2, but this compare speaks 1"},
	} {
		path := testkit.Write(t, dir, name, c.content)
		result := compare(t, "--estimators", "onestep,"+path)
		requireRefusal(t, result, c.message)
		require.Contains(t, result.Stderr, path)
	}
}

func TestNoPluginOutlivesAKilledHost(t *testing.T) {
	for _, fault := range []string{"child-busy", "stop"} {
		faulty, dir := testkit.Build(t, testkit.Faulty), t.TempDir()
		pids := filepath.Join(dir, "pids")
		host := start(t, small+"--workers 1 --estimators", faulty+":fault="+fault+":pids="+pids)
		testkit.Await(t, "the fit never began", func() bool { return len(testkit.Words(pids)) >= 1+strings.Count(fault, "child") })
		require.NoError(t, host.Process.Kill())
		host.Result()
		testkit.RequireDead(t, pids)
	}
}

func TestInterruptPrintsTheTableSoFar(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		pids := filepath.Join(t.TempDir(), "pids")
		host := start(t, small+unchecked+"--trials 1000000 --workers 1 --format csv --estimators", testkit.Build(t, testkit.Faulty)+":pids="+pids)
		testkit.Await(t, "too few fits", func() bool { return len(testkit.Words(pids)) > 10 })
		require.NoError(t, host.Process.Signal(signal))
		result := host.Result()
		require.Equal(t, exitInterrupted, result.Status)
		row := testkit.ParseCSV(t, result.Stdout)[0]
		// Every fit that began is logged: the warm-up, the counted ones, and perhaps one cut short.
		require.InDelta(t, float64(len(testkit.Words(pids)))-1.5, testkit.Number(t, row["trials"]), 0.5)
		require.Equal(t, "0", row["failed"])
		require.Contains(t, result.Stderr, "trials are missing")
		testkit.RequireDead(t, pids)
	}
}

func TestTheTableFitsAHundredColumns(t *testing.T) {
	faulty := testkit.Build(t, testkit.Faulty)
	result := compare(t, small+"--trials 6 --estimators", fmt.Sprintf("oracle,twostage:sigma=known:c=1.%s,%s:fault=panic:needs=bpsh", strings.Repeat("0", 120), faulty))
	require.Equal(t, exitFailed, result.Status)
	require.Contains(t, result.Stdout, "panic: on purpose")
	for line := range strings.SplitSeq(result.Stdout, "\n") {
		if !strings.Contains(line, "compare replay") { // a command to paste is never broken
			require.LessOrEqual(t, utf8.RuneCountInString(line), 100, line)
		}
	}
}
