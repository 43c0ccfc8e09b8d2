package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// traceRows draws a stored trace, and returns the figure's data.
func traceRows(t *testing.T, out, name string) []map[string]string {
	t.Helper()
	dir := t.TempDir()
	drawn := compare(t, "report --plot trace --log y --metric", name, "--figure", dir+"/trace.svg", out)
	require.Zero(t, drawn.Status, drawn.Stderr)
	text, err := os.ReadFile(dir + "/trace.csv")
	require.NoError(t, err)
	return testkit.ParseCSV(t, string(text))
}

func TestBuiltinsTraceOnlyWhenAskedAndAnswerAlike(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"altmin", "admm", "amp"} {
		dir := t.TempDir()
		line := "--n 100 --p 10 --m 5 --h 20 --snr 20 --trials 5 --format csv --estimators " + name
		plain := compare(t, line+" --out", dir+"/plain")
		traced := compare(t, line+":trace=true --out", dir+"/traced")
		require.Equal(t, accuracy(t, plain, "estimator"), accuracy(t, traced, "estimator"))
		untraced := compare(t, "report --plot trace --metric residual --figure", dir+"/none.svg", dir+"/plain")
		requireRefusal(t, untraced, "altmin:trace=true")

		// At SNR 20 the noise is about a fifth of Y.
		rows := traceRows(t, dir+"/traced", "residual")
		require.Greater(t, len(rows), 1)
		require.InDelta(t, 0.3, testkit.Number(t, rows[len(rows)-1]["estimate"]), 0.2)
	}
}

func TestScriptsGiveTraces(t *testing.T) {
	t.Parallel()
	for file, text := range map[string]string{
		"traced.py": "def fit(X, Y):\n    return {'permutation': list(range(len(Y))), " +
			"'trace': {'loss': [float('inf'), 4, float('nan'), 2], 'empty': []}}\n",
		"traced.R": "fit <- function(X, Y) list(permutation = seq_len(nrow(Y)), trace = list(loss = c(Inf, 4, NA, 2), empty = c()))\n",
		"traced.m": "function r = traced(X, Y)\n  r.permutation = 1:rows(Y);\n  r.trace.loss = [Inf, 4, NaN, 2];\n  r.trace.empty = [];\nend\n",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			testkit.NeedInterpreter(t, file)
			dir := t.TempDir()
			run := compare(t, small+unchecked+"--trials 2 --workers 1 --out", dir+"/out", "--estimators", testkit.Write(t, dir, file, text))
			require.Zero(t, run.Status, run.Stdout+run.Stderr)
			var medians []string
			for _, row := range traceRows(t, dir+"/out", "loss") {
				medians = append(medians, row["estimate"])
			}
			require.Equal(t, []string{"+Inf", "4", "", "2"}, medians)
		})
	}
}
