package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const tunedStudy = `
trials: 12
data: {n: 60, p: 3, m: 2, h: 20, snr: [3, 300]}
estimators:
  - {name: twostage, label: tuned, params: {c: [30, 0.1, 2]}, tune: b_error, tune_trials: 8}
  - onestep
  - {name: twostage, label: two, params: {c: 2}}
claims:
  - {estimator: tuned, metric: b_error, at_most: 5}
`

func TestTuningChoosesOnOtherTrialsAndReportsTheChosenSetting(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	study, out := testkit.Write(t, dir, "study.yaml", tunedStudy), dir+"/results"
	run := compare(t, "run --versus two --format csv --out", out, study)

	// The raw records say which setting must win.
	files, _ := filepath.Glob(out + "/*.jsonl")
	text, err := os.ReadFile(files[0])
	require.NoError(t, err)
	sums := map[string]map[string]float64{"3": {}, "300": {}}
	for line := range strings.Lines(string(text)) {
		var r struct {
			Seed   uint64
			Tuning bool
			SNR    float64
			Params map[string]string
			BError float64 `json:"b_error"`
		}
		require.NoError(t, json.Unmarshal([]byte(line), &r))
		require.Equal(t, r.Seed != 1, r.Tuning)
		if r.Tuning {
			sums[fmt.Sprint(r.SNR)]["c="+r.Params["c"]] += r.BError
		}
	}
	checked := 0
	for _, row := range run.Rows(t) {
		require.Equal(t, "1", row["seed"])
		require.Equal(t, "12", row["trials"])
		if row["estimator"] != "tuned" || row["metric"] != "b_error" {
			continue
		}
		checked++
		require.Len(t, sums[row["snr"]], 3)
		for _, sum := range sums[row["snr"]] {
			require.LessOrEqual(t, sums[row["snr"]][row["tuned"]], sum)
		}
		chosen := "twostage:" + row["tuned"]
		plain := compare(t, "--trials 12 --n 60 --p 3 --m 2 --h 20 --format csv --snr", row["snr"], "--estimators", chosen)
		require.Equal(t, estimatesByLabel(t, plain, "b_error")[chosen], row["estimate"])
	}
	require.Equal(t, 2, checked)

	require.Equal(t, run.Stdout, compare(t, "report --versus two --format csv", out).Stdout)
	require.Len(t, compare(t, "report --records", out).Rows(t), 2*3*12)
	check := compare(t, "check --out", out, study)
	require.Contains(t, check.Stdout, "1 held")
	require.Contains(t, check.Stderr, "0 new records")
	compare(t, "report --html", dir+"/page.html", out)
	page, err := os.ReadFile(dir + "/page.html")
	require.NoError(t, err)
	require.Contains(t, string(page), "1 held")
	require.Contains(t, compare(t, "replay --estimator tuned --snr 3 --trial 4", out).Stdout, "the replay agrees")
}

func TestShardsOfATunedStudyGiveTheRowsOfOneRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	study := testkit.Write(t, dir, "study.yaml", tunedStudy)
	whole := accuracy(t, compare(t, "run --format csv", study))

	compare(t, "run --shard 1/2 --out", dir+"/a", study)
	require.Contains(t, compare(t, "report", dir+"/a").Stdout, "not tuned yet: 12 of 24 tuning fits are missing")
	require.Contains(t, compare(t, "submit --tasks 2 --print --out", dir+"/a", study).Stdout, "--array=2\n")
	compare(t, "run --shard 2/2 --out", dir+"/b", study)
	require.Equal(t, whole, accuracy(t, compare(t, "report --format csv", dir+"/a", dir+"/b")))

	compare(t, "run --shard 2/2 --out", dir+"/a", study)
	require.Equal(t, whole, accuracy(t, compare(t, "report --format csv", dir+"/a")))
	require.Contains(t, compare(t, "submit --tasks 2 --print --out", dir+"/a", study).Stderr, "nothing to submit")
}

func TestATuningThatChangesIsStillOneRow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out := dir + "/results"
	compare(t, "run --out", out, testkit.Write(t, dir, "study.yaml", tunedStudy))
	study := testkit.Write(t, dir, "study.yaml", strings.Replace(tunedStudy, "30, 0.1, 2", "30, 2, 8", 1))
	for _, flags := range []string{"", "--rerun tuned"} {
		run := compare(t, "run --format csv "+flags+" --out", out, study)
		require.Equal(t, accuracy(t, run), accuracy(t, compare(t, "report --format csv", out)))
	}
	require.Contains(t, compare(t, "report --all-versions", out).Stdout, "tuned@")
}

func TestTuningRefusesWhatCannotChoose(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for text, message := range map[string]string{
		"estimators: [{name: twostage, tune: b_error}]":                         "nothing to choose from",
		"estimators: [{name: twostage, params: {c: [1, 1.0]}, tune: b_error}]":  "nothing to choose from",
		"estimators: [{name: twostage, params: {c: [1, 2]}, tune: b_eror}]":     `did you mean "b_error"`,
		"estimators: [{name: twostage, params: {c: [1, 2]}, tune: seconds}]":    "tune by accuracy",
		"estimators: [{name: twostage, params: {c: [1, 2]}, tune_trials: 5}]":   "this goes with tune",
		"estimators: [{name: oracle, tune: b_error}]":                           "is several estimators",
		"estimators: [onestep, {name: altmin, label: onestep, tune: recovery}]": "another estimator has the label",
		"metrics: [{name: b_found, tune: b_error}]":                             "only an estimator can be tuned",
	} {
		requireRefusal(t, compare(t, "run", testkit.Write(t, dir, "study.yaml", text)), message)
	}
}

func TestLongOneJobArrayFinishesATunedStudy(t *testing.T) {
	testkit.Long(t)
	testkit.StartSlurm(t)
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "study.yaml", tunedStudy)
	submitted := compare(t, "submit study.yaml --out results --tasks 3")
	require.Zero(t, submitted.Status, submitted.Stderr)
	testkit.AwaitEmptyQueue(t)
	local := accuracy(t, compare(t, "run study.yaml --format csv"))
	require.Equal(t, local, accuracy(t, compare(t, "report results --format csv")))
}
