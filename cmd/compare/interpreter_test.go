package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// placedScript needs one of the environments that writeEnvironment makes, and reports which it has.
const placedScript = `
import os
import numpy as np

PLACE = float(os.environ["PLACE"])

def fit(X, Y):
    return {"permutation": np.arange(len(Y)), "extras": {"place": PLACE}}

def generate(n, seed):
    X = np.random.default_rng(seed).normal(size=(n, 2))
    return {"X": X, "B": np.ones((2, 1)), "Y": X @ np.ones((2, 1))}

def score(data, estimate):
    return {"scored_in": PLACE}
`

func writeEnvironment(t *testing.T, dir, place string) {
	t.Helper()
	path := testkit.Write(t, dir, "python"+place, "#!/bin/sh\nPLACE="+place+` exec python3 "$@"`+"\n")
	require.NoError(t, os.Chmod(path, 0o755))
}

// estimatesByLabel has a metric's estimate for each label, from a study of one cell.
func estimatesByLabel(t *testing.T, result testkit.Result, metric string) map[string]string {
	t.Helper()
	found := map[string]string{}
	for _, row := range result.Rows(t) {
		if row["metric"] == metric {
			found[row["estimator"]] = row["estimate"]
		}
	}
	return found
}

func TestEachPluginRunsInItsOwnInterpreter(t *testing.T) {
	t.Parallel()
	testkit.NeedInterpreter(t, "placed.py")
	dir := filepath.Join(t.TempDir(), "project")
	require.NoError(t, os.Mkdir(dir, 0o777))
	testkit.Write(t, dir, "placed.py", placedScript)
	for _, place := range []string{"1", "2", "3"} {
		writeEnvironment(t, dir, place)
	}
	run := func(second string) testkit.Result {
		study := testkit.Write(t, dir, "study.yaml", `
trials: 2
workers: 1
unrepeatable: all
data: {n: 20, h: 4, generator: {name: ./placed.py, python: ./python1}}
metrics: [{name: ./placed.py, python: ./python3}]
estimators:
  - {name: ./placed.py, label: a, python: ./python1}
  - {name: ./placed.py, label: b, python: `+second+`}
`)
		return compare(t, "run --format csv --out", dir+"/results", study)
	}
	first := run("./python2")
	require.Equal(t, map[string]string{"a": "1", "b": "2"}, estimatesByLabel(t, first, "place"))
	require.Equal(t, map[string]string{"a": "3", "b": "3"}, estimatesByLabel(t, first, "scored_in"))

	require.NoError(t, os.Rename(dir, dir+"-moved"))
	dir += "-moved"
	again := run("./python2")
	require.Contains(t, again.Stderr, "0 new records")
	require.NotContains(t, again.Stderr, "has changed")
	replay := compare(t, "replay --estimator b --trial 1", dir+"/results")
	require.Contains(t, replay.Stdout, "the replay agrees", replay.Stderr)

	changed := run("./python3")
	require.Contains(t, changed.Stderr, "b has changed")
	require.Contains(t, changed.Stderr, "2 new records")
	report := compare(t, "report --format csv", dir+"/results")
	require.Equal(t, map[string]string{"a": "1", "b": "3"}, estimatesByLabel(t, report, "place"))
}

func TestAnEntryRefusesAnInterpreterThatItCannotUse(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Write(t, dir, "placed.py", placedScript)
	for entry, message := range map[string]string{
		"{name: onestep, python: python3}":              "the key python is for a script in Python",
		"{name: ./placed.py, rscript: Rscript}":         "the key rscript is for a script in R",
		"{name: ./placed.py, python: a, octave: b}":     "a script has one interpreter",
		"{name: ./placed.py, python: envs/gone/python}": "cannot find the program " + dir + "/envs/gone/python",
	} {
		requireRefusal(t, compare(t, "run", testkit.Write(t, dir, "study.yaml", "estimators: ["+entry+"]")), message)
	}
}
