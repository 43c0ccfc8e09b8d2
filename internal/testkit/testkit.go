// Package testkit builds and watches the real processes that tests need. [Build] compiles a program, and
// [Start] runs it for a [Result].
package testkit

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Programs that Build can make.
const (
	Compare = "cmd/compare"
	Faulty  = "internal/testkit/faulty"
	Broken  = "internal/testkit/testdata/broken"
	Columns = "internal/testkit/testdata/columns"
	OneStep = "internal/testkit/testdata/onestep"
)

var (
	mu     sync.Mutex
	binDir string
)

// Build compiles a program of this module, once for each test binary.
func Build(t testing.TB, program string) string {
	t.Helper()
	mu.Lock()
	defer mu.Unlock()
	if binDir == "" {
		var err error
		binDir, err = os.MkdirTemp("", "unshuffle-test")
		require.NoError(t, err)
	}
	binary := filepath.Join(binDir, path.Base(program))
	if _, err := os.Stat(binary); err != nil {
		build := exec.Command("go", "build", "-ldflags=-s", "-o", binary, "github.com/unshuffle/unshuffle/"+program)
		output, err := build.CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	return binary
}

// Cleanup removes what Build made. Call it from TestMain.
func Cleanup() { _ = os.RemoveAll(binDir) }

// Result is what a command printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Process is a running command.
type Process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

// Start runs a command, and kills it if the test ends first.
func Start(t testing.TB, program string, args ...string) *Process {
	t.Helper()
	p := &Process{Cmd: exec.CommandContext(t.Context(), program, args...)}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	require.NoError(t, p.Start())
	return p
}

// Result waits for the command to end.
func (p *Process) Result() Result {
	_ = p.Wait() // the status is in the result
	return Result{p.stdout.String(), p.stderr.String(), p.ProcessState.ExitCode()}
}

// Rows parses the CSV of a command that must have succeeded.
func (r Result) Rows(t testing.TB) []map[string]string {
	t.Helper()
	require.Zero(t, r.Status, r.Stderr)
	rows := ParseCSV(t, r.Stdout)
	require.NotEmpty(t, rows, "a check of each row would pass on none")
	return rows
}

// ParseCSV returns each row by column name.
func ParseCSV(t testing.TB, text string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.NotEmpty(t, records)
	for _, fields := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = fields[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// Number parses a field.
func Number(t testing.TB, text string) float64 {
	t.Helper()
	v, err := strconv.ParseFloat(text, 64)
	require.NoError(t, err)
	return v
}

// Write creates an executable file in dir and returns its path.
func Write(t testing.TB, dir, name, content string) string {
	t.Helper()
	file := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(file, []byte(content), 0o755))
	return file
}

// Words returns the words of a file, or none if it cannot be read.
func Words(file string) []string {
	text, _ := os.ReadFile(file)
	return strings.Fields(string(text))
}

// Await polls until the condition holds. Its limit only stops a hung test.
func Await(t testing.TB, what string, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 10*time.Millisecond, what)
}

// RequireDead waits for the end of every process whose ID is in the file.
func RequireDead(t testing.TB, pidFile string) {
	t.Helper()
	require.NotEmpty(t, Words(pidFile))
	Await(t, "a process was left behind", func() bool {
		states, _ := exec.Command("ps", "-o", "stat=", "-p", strings.Join(Words(pidFile), ",")).Output()
		for state := range strings.FieldsSeq(string(states)) {
			if state[0] != 'Z' {
				return false
			}
		}
		return true
	})
}
