package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const longStudy = "--n 60 --p 6 --m 6 --h 10 --snr 10,20 --estimators onestep,oracle-b --trials 300 --format csv "

func recordFiles(dir string) []string {
	files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	return files
}

func storedLines(dir string) (lines int) {
	for _, file := range recordFiles(dir) {
		text, _ := os.ReadFile(file)
		lines += bytes.Count(text, []byte("\n"))
	}
	return lines
}

func TestADisturbedStudyEndsWithTheSameAccuracy(t *testing.T) {
	want := accuracy(t, compare(t, longStudy))
	finish := func(t *testing.T, dir string) {
		require.Equal(t, want, accuracy(t, compare(t, longStudy+"--out", dir)))
		require.Equal(t, want, accuracy(t, compare(t, "report --format csv", dir)))
	}

	t.Run("killed at random moments", func(t *testing.T) {
		dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))
		for round := range 8 {
			before, more := storedLines(dir), rng.IntN(100)
			host := start(t, longStudy+"--out", dir)
			if round%2 == 0 {
				time.Sleep(time.Duration(more) * time.Millisecond) // perhaps while it starts
			} else {
				testkit.Await(t, "no progress", func() bool { return storedLines(dir) >= min(before+more, 1200) })
			}
			_ = host.Process.Kill()
			host.Result()
		}
		finish(t, dir)
		require.Equal(t, 1200, storedLines(dir), "work was repeated")
	})

	t.Run("full disk", func(t *testing.T) {
		dir := t.TempDir()
		full := testkit.Start(t, "sh", "-c", `ulimit -f 41; exec compare `+longStudy+`--out "$0"`, dir).Result()
		require.Equal(t, exitBadInput, full.Status)
		require.Contains(t, full.Stderr, "cannot store results")
		require.Contains(t, compare(t, "report", dir).Stdout, "of 300 trials are missing")
		finish(t, dir)
		require.Equal(t, 1200, storedLines(dir))
	})

	t.Run("two writers, then a cut line", func(t *testing.T) {
		dir := t.TempDir()
		a, b := start(t, longStudy+"--out", dir), start(t, longStudy+"--out", dir)
		require.Equal(t, want, accuracy(t, a.Result()))
		require.Equal(t, want, accuracy(t, b.Result()))
		for _, file := range recordFiles(dir) {
			stat, err := os.Stat(file)
			require.NoError(t, err)
			require.NoError(t, os.Truncate(file, stat.Size()*2/3))
		}
		finish(t, dir)
	})
}

func TestThePrintedReplayCommandWorks(t *testing.T) {
	faulty := testkit.Build(t, testkit.Faulty)
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("my study", 0o700))
	require.NoError(t, os.Symlink(faulty, "my study/it's"))
	testkit.Write(t, "my study", "s.yaml", `
trials: 2
data: {n: 20, b: "1 0; 0 1", snr: inf, noise: [gaussian, t]}
estimators: [{name: "./it's:fault=exit", label: "$mine"}]`)
	for _, more := range [][]string{nil, {"--out", "my results"}} {
		replays := 0
		for line := range strings.SplitSeq(compare(t, "run", append(more, "my study/s.yaml")...).Stdout, "\n") {
			if strings.Contains(line, "compare replay") {
				replays++
				result := testkit.Start(t, "sh", "-c", line).Result()
				require.Equal(t, exitFailed, result.Status, result.Stderr)
				require.Equal(t, 1, strings.Count(result.Stderr, "last words"))
				require.Contains(t, result.Stdout, "exit status 7")
			}
		}
		require.Equal(t, 2, replays)
	}
}

// The folder was written once, by the first version of format 1. Never regenerate it.
func TestStoredResultsOfFormatOneStillOpen(t *testing.T) {
	want, err := os.ReadFile("testdata/results/format1.csv")
	require.NoError(t, err)
	got := compare(t, "report testdata/results/format1 --format csv --all-versions").Rows(t)
	rows := testkit.ParseCSV(t, string(want))
	require.Len(t, got, len(rows))
	for i, row := range rows {
		for column, value := range row {
			if value != got[i][column] {
				require.InDelta(t, testkit.Number(t, value), testkit.Number(t, got[i][column]), 1e-9, "row %d, %s", i, column)
			}
		}
	}
}

func TestNoOutputReplacesStoredResults(t *testing.T) {
	t.Parallel()
	p := newProject(t, "s.yaml", "{data: {n: 12, p: 2, m: 2}, trials: 2, estimators: naive, suite: {version: 1},\n"+
		"claims: [{estimator: naive, metric: recovery, at_most: 0.5}]}", "d.csv", "x,y\n1,2\n2,5\n3,5\n4,9\n")
	require.Zero(t, p.compare("run s.yaml --out r --keep-estimates").Status)
	require.Zero(t, p.compare("--data d.csv --x x --y y --h 2 --trials 1 --estimators naive --out r").Status)
	before := p.shell("cat r/* d.csv").Result().Stdout
	files, _ := filepath.Glob(p.path("r/*"))
	require.NoError(t, os.Symlink(files[1], p.path("link.svg")))
	for _, line := range []string{
		"report r --html " + files[0], "run s.yaml --html " + files[1], "check s.yaml --junit " + files[2],
		"suite ./s.yaml --html link.svg", "report r --figure link.svg", "fit d.csv --x x --y y --links " + files[1],
		"report r --html r/new.jsonl", "report r --html d.csv",
	} {
		requireRefusal(t, p.compare(line), "overwrite")
	}
	require.Equal(t, before, p.shell("cat r/* d.csv").Result().Stdout)
}
