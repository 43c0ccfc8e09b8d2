package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const shardedStudy = "trials: 7\ndata: {n: 60, p: 6, m: 6, h: 10, snr: [5, 20, 50]}\nestimators: [onestep, altmin]\n"

func TestShardsAreBalancedAndAddUpToOneRun(t *testing.T) {
	t.Parallel()
	study, whole := testkit.Write(t, t.TempDir(), "study.yaml", shardedStudy), accuracy(t, compare(t, "--format csv --estimators onestep,altmin --trials 7 --n 60 --p 6 --m 6 --h 10 --snr 5,20,50"))
	for _, count := range []int{4, 10} {
		var dirs []string
		for shard := 1; shard <= count; shard++ {
			dirs = append(dirs, t.TempDir())
			result := compare(t, fmt.Sprintf("run %s --shard %d/%d --out", study, shard, count), dirs[shard-1])
			require.Contains(t, result.Stdout, "alone")
			require.NotContains(t, result.Stdout, "missing")
			perCell, perTrial := map[string]float64{}, map[string]int{}
			rows := compare(t, "report --records", dirs[shard-1]).Rows(t)
			for _, row := range rows {
				perCell[row["snr"]] += 0.5
				perTrial[row["snr"]+" "+row["trial"]]++
			}
			require.InDelta(t, 21/float64(count), len(rows)/2, 0.999)
			for _, trials := range perCell {
				require.InDelta(t, 7/float64(count), trials, 0.999)
			}
			for _, estimators := range perTrial {
				require.Equal(t, 2, estimators)
			}
		}
		require.Regexp(t, `In all, \d+ of 42 records are missing`, compare(t, "report", dirs[1:]...).Stdout)
		require.Equal(t, whole, accuracy(t, compare(t, "report --format csv", dirs...)))
	}
}

func TestWhatShardsCannotDoIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "study.yaml", shardedStudy)
	for line, message := range map[string]string{
		"run study.yaml --out r --shard 0/4":                   "K from 1 to N",
		"run study.yaml --out r --shard 5/4":                   "K from 1 to N",
		"run study.yaml --shard 1/4":                           "--out RESULTS",
		"run study.yaml --out r --shard 1/4 --precision 0.1":   "cannot stop at a precision",
		"run study.yaml --out r --shard 1/4 --html a.html":     "compare report afterwards",
		"submit study.yaml --out r --tasks 2 --precision 0.1":  "cannot stop at a precision",
		"submit study.yaml --out r":                            "--tasks N",
		"submit study.yaml --tasks 2":                          "--out RESULTS",
		"submit study.yaml --out r --tasks 2 --workers 2":      "--cpus",
		"submit study.yaml --out r --tasks 2 -- --array=1-900": "use --tasks",
		"submit study.yaml --out r --tasks 2 -- --arr 1-900":   "use --tasks",
		"submit study.yaml --out r --tasks 2 -- other.sh":      `"other.sh" is no option for sbatch`,
	} {
		requireRefusal(t, compare(t, line), message)
	}
	require.NoDirExists(t, "r")
}

func TestAMissingSbatchIsNamed(t *testing.T) {
	dir := t.TempDir()
	program, err := exec.LookPath("compare")
	require.NoError(t, err)
	args := []string{"PATH=" + dir, program, "submit", testkit.Write(t, dir, "study.yaml", shardedStudy), "--tasks", "2", "--out", dir + "/r"}
	requireRefusal(t, testkit.Start(t, "env", args...).Result(), "sbatch is not on PATH")
}

// gated waits in a fit while the file "hold" exists, once it has done a few.
const gated = `import os, time
import numpy as np
fits = 0
def fit(X, Y):
    global fits
    fits += 1
    while fits > 3 and os.path.exists("hold"):
        open("waiting-" + os.environ["SLURM_ARRAY_TASK_ID"], "w").close()
        time.sleep(0.02)
    return {"coefficients": np.linalg.lstsq(X, Y, rcond=None)[0]}
`

func TestLongAStudySurvivesCancellationOnSlurm(t *testing.T) {
	testkit.Long(t)
	testkit.NeedInterpreter(t, "a.py")
	testkit.StartSlurm(t)
	dir := filepath.Join(t.TempDir(), `it's a "study" $HOME #1 100%a`)
	require.NoError(t, os.Mkdir(dir, 0o777))
	t.Chdir(dir)
	testkit.Write(t, ".", "my study.yaml", strings.Replace(shardedStudy, "altmin", "./gated.py", 1))
	testkit.Write(t, ".", "gated.py", gated)
	local := accuracy(t, compare(t, "run --format csv", "my study.yaml"))
	submit := func(line string) testkit.Result {
		return start(t, "submit", append([]string{"my study.yaml", "--out", "the results", "--tasks", "3", "--unrepeatable", "all"}, strings.Fields(line)...)...).Result()
	}
	jobOf := func(r testkit.Result) string {
		require.Zero(t, r.Status, r.Stderr)
		return strings.TrimSpace(strings.TrimPrefix(r.Stdout, "Submitted batch job"))
	}
	report := func(flags string) testkit.Result { return compare(t, "report "+flags, "the results") }
	requireRefusal(t, submit("--partition nowhere"), "Invalid partition name")

	// A plugin that is edited while the tasks are queued adds nothing.
	job := jobOf(submit("-- --hold"))
	testkit.Write(t, ".", "gated.py", gated+"# edited\n")
	testkit.Slurm("scontrol", "release", job)
	testkit.AwaitEmptyQueue(t)
	require.Contains(t, strings.Join(testkit.Words("the results/logs/"+job+"_2.log"), " "), "has changed since this task was submitted")
	require.Contains(t, report("").Stdout, "In all, 42 of 42 records are missing")

	testkit.Write(t, ".", "gated.py", gated)
	testkit.Write(t, ".", "hold", "")
	job = jobOf(submit("--partition main --time 5 --mem 100M -- --comment further"))
	testkit.Await(t, "the task did not start", func() bool { _, err := os.Stat("waiting-1"); return err == nil })
	for _, setting := range []string{"TimeLimit=00:05:00", "MinMemoryNode=100M", "Comment=further"} {
		require.Contains(t, testkit.Slurm("scontrol", "show", "job", job+"_1"), setting)
	}
	testkit.Slurm("scancel", job+"_1")
	testkit.Await(t, "the task did not end", func() bool { return testkit.Slurm("squeue", "-h", "-j", job+"_1") == "" })
	require.NoError(t, os.Remove("hold"))
	testkit.AwaitEmptyQueue(t)
	kept := len(report("--records").Rows(t))
	require.True(t, kept > 28 && kept < 42, "%d records", kept)
	require.Contains(t, report("").Stdout, fmt.Sprintf("In all, %d of 42 records are missing", 42-kept))

	again := submit("--cpus 2")
	require.Contains(t, again.Stderr, fmt.Sprintf("%d fits to do, in 1 of 3 tasks", 42-kept))
	testkit.AwaitEmptyQueue(t)
	require.Contains(t, strings.Join(testkit.Words("the results/logs/"+jobOf(again)+"_1.log"), " "), fmt.Sprintf("%d new records", 42-kept))
	require.Contains(t, report("--records").Stdout, ",1,2\n", "two CPUs give two workers")
	require.Equal(t, local, accuracy(t, report("--format csv")))
	require.Contains(t, submit("").Stderr, "nothing to submit")
}

func TestFlagsBeatSbatchVariables(t *testing.T) {
	testkit.StartSlurm(t)
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "study.yaml", shardedStudy)
	for name, value := range map[string]string{
		"PARTITION": "nowhere", "TIMELIMIT": "77", "MEM_PER_CPU": "7M", "ARRAY_INX": "8-9",
		"OUTPUT": "elsewhere.log", "JOB_NAME": "other", "ACCOUNT": "other", "REQUEUE": "1",
	} {
		t.Setenv("SBATCH_"+name, value)
	}
	const line = "submit study.yaml --out r --tasks 3 --partition main --time 5 --mem 100M --cpus 2 "
	const options = "-- --hold -A lab --no-requeue --comment"
	requireSettings := func(submitted string) {
		t.Helper()
		id := strings.TrimSpace(strings.TrimPrefix(submitted, "Submitted batch job"))
		job := testkit.Slurm("scontrol", "show", "job", id)
		for _, setting := range []string{
			"Partition=main", "TimeLimit=00:05:00", "MinMemoryNode=100M", "CPUs/Task=2", "ArrayTaskId=1-3",
			"/r/logs/", "JobName=compare-study", "Account=lab", "Requeue=0", "Comment=two words",
		} {
			require.Contains(t, job, setting)
		}
	}
	result := compare(t, line+options, "two words")
	require.Zero(t, result.Status, result.Stderr)
	requireSettings(result.Stdout)

	printed := compare(t, line+"--print "+options, "two words")
	_, command, found := strings.Cut(printed.Stderr, "submit with: ")
	require.True(t, found, printed.Stderr)
	testkit.Write(t, ".", "SCRIPT", printed.Stdout)
	requireSettings(testkit.Start(t, "sh", "-c", command).Result().Stdout)

	// A word that no option takes must not be submitted in place of the script.
	require.Equal(t, exitBadInput, compare(t, line+"-- --hold SCRIPT").Status)

	// What no flag sets is still the environment's to decide.
	result = compare(t, "submit study.yaml --out r --tasks 3 --partition main -- --hold --parsable")
	job := testkit.Slurm("scontrol", "show", "job", strings.TrimSpace(result.Stdout))
	require.Contains(t, job, "TimeLimit=01:17:00")
}
