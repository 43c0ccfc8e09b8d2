package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	standard "github.com/unshuffle/unshuffle/benchmarks/suite"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

const easySetUp = `
suite: {version: 3, about: "<b>easy", quick: {trials: 8, snr: 1000}}
trials: 12
data: {n: 40, p: 3, m: 6, h: 8, b: gaussian, snr: [0.01, 1000]}
estimators: [naive, twostage, ccvmin, oracle-b]`

const hardSetUp = `
suite: {score: b_found}
trials: 12
data: {n: 30, p: 2, m: 1, h: n, b: gaussian, snr: 1e6}
estimators: [naive, ccvmin]`

func standingsOf(t *testing.T, result testkit.Result) (standings []string) {
	for _, row := range result.Rows(t) {
		standings = append(standings, strings.Join([]string{row["setup"], row["estimator"], row["standing"], row["score"]}, " "))
	}
	return standings
}

func TestASuiteRanksYoursAndResumes(t *testing.T) {
	t.Parallel()
	p := newProject(t, "easy.yaml", easySetUp, "hard.yaml", hardSetUp)
	const line = "suite easy.yaml hard.yaml --out r "
	require.Contains(t, p.compare(line+"--quick").Stdout, "easy.yaml, version 3, quick (1 point of 8 trials, seed 1)")
	require.Equal(t, "easy.yaml (1 of 2) r: 64 new records hard.yaml (2 of 2) r: 0 new records", unwrapped(p.compare(line).Stderr))

	const yours = line + "--estimators twostage:c=2 "
	result := p.compare(yours + "--html new/page.html")
	require.Equal(t, "easy.yaml (1 of 2) r: 24 new records hard.yaml (2 of 2) r: 12 new records", unwrapped(result.Stderr))
	require.True(t, strings.HasSuffix(unwrapped(result.Stdout), "twostage:c=2 ties in easy.yaml; loses in hard.yaml."), result.Stdout)
	require.Contains(t, unwrapped(result.Stdout), "oracles aside, at SNR 0.01. ccvmin: not applicable: it takes one response")
	page := readFile(t, p.path("new/page.html"))
	require.Equal(t, 2, strings.Count(page, "<figure>"))
	require.Contains(t, page, "&lt;b&gt;easy")

	require.Subset(t, standingsOf(t, p.compare(yours+"--format csv")), []string{
		"easy.yaml twostage ties 0.5", "easy.yaml naive loses 0", "easy.yaml oracle-b oracle 0.5", "easy.yaml ccvmin not_applicable ",
		"hard.yaml ccvmin wins 1",
	})
	var parsed struct {
		Verdicts map[string]map[string][]string
	}
	require.NoError(t, json.Unmarshal([]byte(p.compare(yours+"--format json").Stdout), &parsed))
	require.Equal(t, map[string][]string{"ties": {"easy.yaml"}, "loses": {"hard.yaml"}}, parsed.Verdicts["twostage:c=2"])
	require.Contains(t, p.compare(yours+"--format latex").Stdout, `ccvmin & - & best & \textbf{100\%}`)

	require.Regexp(t, "24 new records hard.yaml .* r: 12 new records", unwrapped(p.compare(yours+"--rerun naive").Stderr))
	require.Equal(t, 2, strings.Count(p.compare(yours).Stderr, ": 0 new records"), "no set-up has set another's records aside")
	require.Contains(t, unwrapped(p.compare("suite hard.yaml --trials 3 --estimators naive").Stdout), "naive has too few trials for a verdict")
	require.NotContains(t, p.compare("report r").Stdout, "missing")
}

func TestASuitesShardsAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	p := newProject(t, "easy.yaml", easySetUp, "hard.yaml", hardSetUp)
	const names = "suite easy.yaml hard.yaml --quick "
	script := p.compare("submit " + names + "--out r --tasks 2 --print").Stdout
	require.Regexp(t, `suite easy.yaml hard.yaml .*--quick=true.* --expect=\w+`, script)
	for _, task := range []string{"1", "2"} {
		p.write("job.sh", script)
		result := p.shell("SLURM_ARRAY_TASK_ID=" + task + " sh job.sh").Result()
		require.Zero(t, result.Status, result.Stderr)
		require.Empty(t, result.Stdout, "a shard cannot rank")
	}
	merged := p.compare(names + "--out r --format csv")
	require.Equal(t, 2, strings.Count(merged.Stderr, ": 0 new records"))
	require.ElementsMatch(t, standingsOf(t, p.compare(names+"--format csv")), standingsOf(t, merged))
	require.Contains(t, p.compare("submit "+names+"--out r --tasks 2").Stderr, "nothing to submit")

	p.write("hard.yaml", strings.Replace(hardSetUp, "n: 30", "n: 31", 1))
	requireRefusal(t, p.shell("SLURM_ARRAY_TASK_ID=1 sh job.sh").Result(), "has changed since this task was submitted")
}

func TestAStandardSetUpIsAnOrdinaryStudy(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mean.yaml", "suite: {score: b_error}")
	require.Equal(t, 13, strings.Count(p.compare("suite --list").Stdout, "Follows: "))
	p.write("sparse.yaml", p.compare("suite sparse --print").Stdout)
	require.Contains(t, p.compare("run sparse.yaml --trials 1 --out r").Stderr, "wrote sparse.svg")
	result := p.compare("suite sparse --trials 1 --out r --estimators onestep")
	require.Contains(t, result.Stderr, ": 0 new records")
	require.Contains(t, unwrapped(result.Stdout), "onestep has no score in sparse.")
	for flags, message := range map[string]string{
		"suite haevy": `did you mean "heavy"`, "suite --print": "name it", "suite sparse sparse": "twice",
		"suite sparse mean.yaml": "use a metric that each trial passes or fails", "suite sparse --shard 1/2": "--out",
		"submit suite --n 5 --out r --tasks 2": "fixed", "submit sparse.yaml --quick --out r --tasks 2": "submit suite",
	} {
		requireRefusal(t, p.compare(flags), message)
	}
}

func TestLongEveryStandardSetUpRuns(t *testing.T) {
	testkit.Long(t)
	scored := map[string]bool{}
	for _, row := range compare(t, "suite --quick --trials 1 --format csv").Rows(t) {
		require.Equal(t, "0", row["failed"], row)
		scored[row["setup"]] = scored[row["setup"]] || row["score"] != ""
	}
	for _, name := range standard.Names() {
		require.True(t, scored[name], name)
	}
}

func TestARefusedRerunSetsNothingAside(t *testing.T) {
	t.Parallel()
	p := newProject(t, "easy.yaml", easySetUp, "hard.yaml", hardSetUp, "bad.yaml", "suite: {score: b_error}",
		"bin/sbatch", "#!/bin/sh\necho no such partition >&2; exit 1")
	p.env = []string{"PATH=" + p.path("bin") + ":" + os.Getenv("PATH")}
	const rerun = " --out r --trials 1 --rerun twostage"
	require.Zero(t, p.compare("suite hard.yaml easy.yaml --out r --trials 1").Status)
	runs := func() string { return p.shell("ls r/*.run.json").Result().Stdout }
	before := runs()
	for line, message := range map[string]string{
		"suite easy.yaml bad.yaml":                        "use a metric that each trial passes or fails",
		"submit suite easy.yaml --tasks 0":                "--tasks 0",
		"submit suite easy.yaml --tasks 2 -- --array=1-9": "use --tasks",
		"submit suite easy.yaml hard.yaml --tasks 2":      "no such partition",
		"submit easy.yaml --tasks 2":                      "no such partition",
		"suite hard.yaml":                                 "must be among the study's estimators",
	} {
		command, more, _ := strings.Cut(line, " -- ")
		if more != "" {
			more = " -- " + more
		}
		requireRefusal(t, p.compare(command+rerun+more), message)
		require.Equal(t, before, runs(), line)
	}
	p.write("bin/sbatch", "#!/bin/sh\ncat >job.sh")
	require.Contains(t, p.compare("submit suite hard.yaml easy.yaml --tasks 1"+rerun).Stderr, "2 fits to do")
	require.Contains(t, p.shell("SLURM_ARRAY_TASK_ID=1 sh job.sh").Result().Stderr, "r: 2 new records")
}
