package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Skip skips a test for want of a program, unless UNSHUFFLE_NO_SKIP is set, as in CI.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("UNSHUFFLE_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

var probed sync.Map

// Need skips the test unless the command succeeds.
func Need(t testing.TB, what string, command ...string) {
	t.Helper()
	probe, _ := probed.LoadOrStore(what, sync.OnceValue(exec.Command(command[0], command[1:]...).Run))
	if probe.(func() error)() != nil {
		Skip(t, "needs "+what+" on PATH")
	}
}

// NeedInterpreter skips the test unless scripts named like this file can run.
func NeedInterpreter(t testing.TB, file string) {
	t.Helper()
	switch filepath.Ext(file) {
	case ".py":
		Need(t, "python3 with NumPy", "python3", "-c", "import numpy")
	case ".R":
		Need(t, "Rscript", "Rscript", "--version")
	case ".m":
		Need(t, "octave-cli", "octave-cli", "--version")
	}
}

// Root is the folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	root, err := root()
	require.NoError(t, err)
	return strings.TrimSpace(string(root))
}

var root = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command("go", "list", "-m", "-f", "{{.Dir}}")
	cmd.Dir = startDir
	return cmd.Output()
})

// startDir is taken before any test changes folder.
var startDir, _ = os.Getwd()
