//go:build linux

package platforms

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// project has a script with a module and a data file, and a study of it on a file of data.
var project = map[string]string{
	"study.yaml": "estimators: [./code/mine.py, onestep]\ntrials: 3\n" +
		"data: {n: 266, p: 10, m: 26, h: 13, snr: 5}\n",
	"code/parts/helper.py":  "SHRINK = 0.5\n",
	"code/tables/scale.txt": "2\n",
	"code/mine.py": `import pathlib
import numpy as np
from parts import helper

def fit(X, Y):
    print("σ²")
    scale = float((pathlib.Path(__file__).parent / "tables/scale.txt").read_text())
    return {"coefficients": scale * helper.SHRINK * np.linalg.lstsq(X, Y, rcond=None)[0]}
`,
}

func writeProject(t *testing.T, folder, lineEnd string) {
	for name, text := range project {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
		testkit.Write(t, folder, name, strings.ReplaceAll(text, "\n", lineEnd))
	}
}

func TestLongResultsOfAScriptMoveBetweenSystemsAndLineEnds(t *testing.T) {
	needWine(t)
	needPython(t)
	testkit.NeedInterpreter(t, "mine.py")
	// The results go from Linux to Windows and back, as by git, and gain a trial each time.
	writeProject(t, "first", "\n")
	assert.Contains(t, onLinux(t, "run", "first/study.yaml", "--out", "first/results").Stderr, "6 new records")

	require.NoError(t, os.Rename("first", "second"))
	writeProject(t, "second", "\r\n")
	there := onWindows(t, "run", `second\study.yaml`, "--out", `second\results`, "--trials", "4")
	assert.Contains(t, there.Stderr, "2 new records")

	require.NoError(t, os.Rename("second", "third"))
	writeProject(t, "third", "\n")
	back := onLinux(t, "run", "third/study.yaml", "--out", "third/results", "--trials", "5", "--format", "csv")
	assert.Contains(t, back.Stderr, "2 new records")
	assert.Len(t, onLinux(t, "report", "third/results", "--records").Rows(t), 10)
	requireNoOrphan(t)
}

func TestLongWindowsFollowsAScriptsFilesOnAnotherDrive(t *testing.T) {
	needWine(t)
	needPython(t)
	elsewhere := t.TempDir()
	writeProject(t, elsewhere, "\r\n")
	run := func() string {
		return onWindows(t, "run", onDriveZ(elsewhere+"/study.yaml"), "--out", "results", "--workers", "1").Stderr
	}
	assert.Contains(t, run(), "6 new records")
	assert.Contains(t, run(), "0 new records")
	replayed := onWindows(t, "replay", "results", "--estimator", "./code/mine.py", "--trial", "0")
	assert.Contains(t, replayed.Stdout+replayed.Stderr, "σ²")

	// This changes no answer, so only the list of files can show it.
	testkit.Write(t, elsewhere, "code/tables/scale.txt", "2.0\r\n")
	said := run()
	assert.Contains(t, said, "3 new records")
	assert.Contains(t, said, "tables/scale.txt")
}

func TestLongWindowsNamesAnInterpreterOrAScriptThatEnds(t *testing.T) {
	needWine(t)
	needPython(t)
	testkit.Write(t, ".", "mine.py", "import os\ndef fit(X, Y): os._exit(7)\n")
	args := small("--estimators", `.\mine.py`, "--trials", "1")
	assert.Contains(t, onWindows(t, args...).Stderr, "python.exe ended with exit status 7")
	assert.Contains(t, onWindows(t, append(args, "--python", programs+`\compare.exe`)...).Stderr, "Python did not start")
	requireNoOrphan(t)
}

// R is not to be had for Wine. This opens the pipes as its package does, through the C library.
func TestLongWindowsServesAClientThroughNamedPipes(t *testing.T) {
	needWine(t)
	const client = `import os, subprocess, sys, time
server = subprocess.Popen([sys.argv[1], "__client", "pipes"])
while not os.path.exists("pipes"):
    time.sleep(0.01)
paths = open("pipes").read().split()
requests, replies = open(paths[0], "wb"), open(paths[1], "rb")
print(replies.readline())
try:
    open(paths[1], "rb")
except OSError:
    print("a second reader is refused")
requests.close()
replies.read()
print("ended with", server.wait())
`
	result := testkit.Start(t, "wine", needPython(t), "-c", client, programs+`\compare.exe`).Result()
	for _, want := range []string{"unshuffle interface", "a second reader is refused", "ended with 0"} {
		assert.Contains(t, result.Stdout, want, result.Stderr)
	}
}
