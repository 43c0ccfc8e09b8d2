package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const tiny = "--n 12 --p 3 --m 2 --h 5 --snr inf --trials 2 --workers 1" + unchecked

func script(t *testing.T, name, text string) string {
	t.Helper()
	testkit.NeedInterpreter(t, name)
	return testkit.Write(t, t.TempDir(), name, text)
}

// inBoth runs a test on a Python script and on an R script.
func inBoth(t *testing.T, python, r string, test func(t *testing.T, path string)) {
	t.Helper()
	t.Run("python", func(t *testing.T) { test(t, script(t, "mine.py", python)) })
	t.Run("r", func(t *testing.T) { test(t, script(t, "mine.R", r)) })
}

func TestScriptsGetMatricesTruthAndParameters(t *testing.T) {
	t.Parallel()
	inBoth(t, `
import os, sys
import numpy as np
print("1|1|unix|looks like a handshake")
def fit(X, Y, B, permutation, seed, sigma=None, h=0.5, rounds=2, c=1.0, fast=False, mode="a", grid=(1, 2)):
    print("x" * 100000); os.write(1, b"raw"); assert sys.stdin.read() == ""
    assert X.ndim == Y.ndim == B.ndim == 2 and sigma == 0 and 0 <= seed < 2**31
    assert np.allclose(X[permutation] @ B, Y) and os.environ["OMP_NUM_THREADS"] == "3"
    assert (h, rounds, c, fast, mode, grid) == (0.5, 7, 4, True, "007", (1, 2))
    assert type(rounds) is int and type(c) is float
    X *= 0
    return {"permutation": permutation, "coefficients": B, "iterations": 3, "warnings": "été"}
`, `
cat("1|1|unix|looks like a handshake\n")
t <- encode <- function(...) stop("masked")
fit <- function(X, Y, B, permutation, seed, sigma = NULL, h = 0.5, rounds = 2L, c = 1, fast = FALSE, mode = "a", grid = 1:2) {
  cat(strrep("x", 100000)); message("more")
  stopifnot(is.matrix(X), is.matrix(Y), is.matrix(B), sigma == 0, is.integer(seed))
  stopifnot(all.equal(X[permutation, , drop = FALSE] %*% B, Y), Sys.getenv("OMP_NUM_THREADS") == "3")
  stopifnot(identical(list(h, rounds, c, fast, mode, grid), list(0.5, 7L, 4, TRUE, "007", 1:2)))
  list(permutation = permutation, coefficients = B, iterations = 3, warnings = "été")
}`, func(t *testing.T, path string) {
		result := compare(t, tiny+"--p 1 --m 1 --threads 3 --estimators", path+":rounds=7:c=4:fast=true:mode=007")
		require.Zero(t, result.Status, result.Stdout, result.Stderr)
		require.Equal(t, 4, strings.Count(result.Stdout, "B,Π,σ "))
		require.Contains(t, result.Stdout, "été")
		require.NotRegexp(t, "failed|cap", result.Stdout)
		requireRefusal(t, compare(t, "--estimators", path+":rounds=many"), `rounds is "many"; use a number`)
		requireRefusal(t, compare(t, "--estimators", path+":round=1"), `did you mean "rounds"?`)
	})
}

func TestAScriptIsToldOnlyWhatItsInfoNeeds(t *testing.T) {
	t.Parallel()
	inBoth(t, `
def INFO(params): return {"needs": ["sigma"] if params["told"] else []}
def fit(X, Y, sigma=None, told=False, **rest):
    assert (sigma is not None) == told and not rest
    return {"permutation": range(len(X))}
`, `
INFO <- function(params) list(needs = if (params$told) "sigma")
fit <- function(X, Y, sigma = NULL, told = FALSE, ...) {
  stopifnot(is.null(sigma) != told, ...length() == 0)
  list(permutation = seq_len(nrow(X)))
}`, func(t *testing.T, path string) {
		told := map[string]string{}
		for _, row := range compare(t, tiny+"--format csv --estimators", path+","+path+":told=true").Rows(t) {
			told[row["estimator"]] = row["told"]
		}
		require.Equal(t, map[string]string{path: "", path + ":told=true": "sigma"}, told)
	})
}

func TestAnExceptionNamesTheUsersLine(t *testing.T) {
	t.Parallel()
	inBoth(t, "def helper(X):\n    raise ValueError('no good')\ndef fit(X, Y):\n    return helper(X)\n",
		"\ufeffhelper <- function(X) {\r\n  stop('no good')\r\n}\r\nfit <- function(X, Y) {\r\n  helper(X)\r\n}\r\n",
		func(t *testing.T, path string) {
			result := compare(t, tiny+"--estimators", path)
			require.Equal(t, exitFailed, result.Status)
			require.Contains(t, result.Stdout, "Traceback")
			require.Contains(t, result.Stdout, "helper(X)")
			require.Contains(t, result.Stderr, "no good ("+filepath.Base(path)+":2)")
		})
}

func TestLongAScriptThatCannotLoadIsNamedBeforeAnyWork(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	for _, c := range []struct{ name, text, message string }{
		{"a.py", "import absent_module", "whose name may differ"},
		{"a.py", "raise ModuleNotFoundError('no', name='sklearn')", "-m pip install scikit-learn"},
		{"a.py", "import numpy.absent", "numpy was found, and has no such part"},
		{"a.R", "fit <- function(X, Y, sigma) if (missing(sigma)) 7", "fit tests whether sigma is missing"},
		{"a.R", "library(absentpackage)", `install.packages("absentpackage")`},
		{"a.R", "x <- 1\nfit <- )", "a.R:2"},
		{"a.py", "x = 1", "defines no function fit"},
		{"a.R", "x <- 1", "defines no function fit"},
		{"a.py", "def fit(X, Y, rounds): pass", "rounds has no default"},
		{"a.R", "fit <- function(X, Y, rounds) 1", "rounds has no default"},
		{"a.py", "INFO = {'source': ['b']}\ndef fit(X, Y): pass", `did you mean "sources"?`},
		{"a.R", "INFO <- list(sources = 'absent')\nfit <- function(X, Y) 1", "cannot hash"},
	} {
		t.Run(c.name, func(t *testing.T) {
			requireRefusal(t, compare(t, "--estimators", script(t, c.name, c.text)), c.message)
		})
	}
	// Python's own pointer to a syntax error comes before the message.
	result := compare(t, "--estimators", script(t, "a.py", "x = 1\ndef fit(:"))
	require.Equal(t, exitBadInput, result.Status)
	require.Regexp(t, `(?s)def fit\(:.*\ncompare: .*\(a.py:2\)\n$`, result.Stderr)
}

func TestTheInterpreterIsChosenInOrder(t *testing.T) {
	path := script(t, "mine.py", "import sys\nINFO = {'summary': sys.prefix}\ndef fit(X, Y): pass")
	requireRefusal(t, compare(t, "list --python absent-python", path), "install Python 3 with NumPy")

	venv := filepath.Join(t.TempDir(), "env")
	require.NoError(t, exec.Command("python3", "-m", "venv", "--without-pip", venv).Run())
	t.Setenv("VIRTUAL_ENV", venv)
	requireRefusal(t, compare(t, "list", path), venv+"/bin/python -m pip install numpy")
	require.Zero(t, compare(t, "list --python python3", path).Status)
	t.Setenv("COMPARE_PYTHON", "python3")
	require.Zero(t, compare(t, "list", path).Status)
	study := testkit.Write(t, filepath.Dir(venv), "s.yaml", "python: env/bin/python\nestimators: ["+path+"]")
	requireRefusal(t, compare(t, "run", study), "pip install numpy")
}

func TestLongAStuckScriptIsKilled(t *testing.T) {
	testkit.Long(t)
	inBoth(t, `
import ctypes, os
def fit(X, Y, pids=""):
    if len(X) == 12:
        with open(pids, "a") as file: print(os.getpid(), file=file)
        ctypes.PyDLL(None).sleep(600)  # native code that holds the interpreter lock
    return {"permutation": range(len(X))}
`, `
fit <- function(X, Y, pids = "") {
  if (nrow(X) == 12) {
    cat(Sys.getpid(), "\n", file = pids, append = TRUE)
    system("sleep 600")
  }
  list(permutation = seq_len(nrow(X)))
}`, func(t *testing.T, path string) {
		pids := path + ".pids"
		require.Contains(t, unwrapped(compare(t, tiny+"--trials 1 --timeout 2s --estimators", path+":pids="+pids).Stdout), "1 failed (timeout)")
		testkit.RequireDead(t, pids)

		require.NoError(t, os.Remove(pids))
		host := start(t, tiny+"--estimators", path+":pids="+pids)
		testkit.Await(t, "no fit began", func() bool { return len(testkit.Words(pids)) > 0 })
		require.NoError(t, host.Process.Signal(syscall.SIGKILL))
		host.Result()
		testkit.RequireDead(t, pids)
	})
}

func TestLongAScriptThatKillsItselfHasFailed(t *testing.T) {
	testkit.Long(t)
	inBoth(t, "import os\ndef fit(X, Y, signal=9):\n    if len(X) == 12: os.kill(os.getpid(), signal)\n    return {}",
		"fit <- function(X, Y, signal = 9) {\n if (nrow(X) == 12) tools::pskill(Sys.getpid(), signal)\n list()\n}",
		func(t *testing.T, path string) {
			require.Contains(t, unwrapped(compare(t, tiny+"--estimators", path).Stdout), "2 failed (crash)")
			require.Contains(t, unwrapped(compare(t, tiny+"--estimators", path+":signal=15").Stdout), "2 failed (crash)")
		})
}

func TestLongEditingASourceFileInvalidatesRecords(t *testing.T) {
	testkit.Long(t)
	for name, text := range map[string]string{
		"mine.py": "import helper\nINFO = {'sources': ['table.txt']}\ndef fit(X, Y): return {'permutation': range(len(X))}",
		"mine.R":  "source('helper.R')\nINFO <- list(sources = 'table.txt')\nfit <- function(X, Y) list(permutation = seq_len(nrow(X)))",
	} {
		t.Run(name, func(t *testing.T) {
			path := script(t, name, text)
			dir, helper := filepath.Dir(path), "helper"+filepath.Ext(name)
			run := func() string { return compare(t, tiny+"--estimators", path, "--out", dir+"/out").Stderr }
			testkit.Write(t, dir, helper, "x = 1")
			testkit.Write(t, dir, "table.txt", "1")
			require.Contains(t, run(), "2 new records")
			require.Contains(t, run(), "0 new records")
			for _, edited := range []string{helper, "table.txt"} {
				testkit.Write(t, dir, edited, "x = 2")
				require.Contains(t, run(), "has changed")
			}
		})
	}
}

func TestLongNothingIsRunFromTheCurrentFolderUnasked(t *testing.T) {
	testkit.Long(t)
	inBoth(t, "def fit(X, Y): return {'permutation': range(len(X))}", "fit <- function(X, Y) list(permutation = seq_len(nrow(X)))",
		func(t *testing.T, path string) {
			t.Chdir(t.TempDir())
			for _, name := range []string{"numpy.py", "inspect.py", ".Rprofile", "local.py"} {
				testkit.Write(t, ".", name, "quit()\n")
			}
			t.Setenv("COMPARE_PLUGIN_PATH", ":"+filepath.Dir(path))
			require.Equal(t, "mine", compare(t, tiny+"--format csv --estimators mine").Rows(t)[0]["estimator"])
			require.Contains(t, compare(t, "list").Stdout, "  mine ")
			requireRefusal(t, compare(t, "--estimators local"), "unknown estimator")
			requireRefusal(t, compare(t, "--estimators local.py"), "write ./local.py")
		})
}

func TestRDefaultsFollowRsRules(t *testing.T) {
	t.Parallel()
	p := newProject(t, "e.R", `rounds <- 100
INFO <- function(params) {
  stopifnot(params$limit == 2 * params$rounds)
  list(needs = "h")
}
fit <- function(design, responses, h, sigma, step, rounds = 3, limit = 2 * rounds, X = 1, centre = NULL) {
  stopifnot(is.matrix(design), !missing(h), missing(sigma), missing(step), X == 5, identical(centre, FALSE))
  list(permutation = seq_len(nrow(design)))
}`)
	p.requireRun("./e.R:rounds=4:X=5:centre=false", "1", "2")
}

func TestAnInterpreterThatDoesNotStartIsNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("f.m", "function r = f(X, Y)\nr = 1;")
	p.write("octave", "#!/bin/sh\necho libgfortran is missing >&2; exit 127")
	result := p.compare("list ./f.m --octave ./octave")
	requireRefusal(t, result, "Octave did not start")
	require.Regexp(t, "status 127.*--octave PATH.*libgfortran is missing", result.Stderr)
}
