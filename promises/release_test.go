package promises

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

var (
	released = flag.String("released", "", "`folder` with the released compare, and goplugin built against it")
	freeze   = flag.Bool("freeze", false, "let the released compare write the golden files that are missing")
)

const frozen = "testdata/release1"

func TestMain(m *testing.M) {
	defer testkit.Cleanup()
	m.Run()
}

// project is a copy of the files that were written for the release, with its results.
type project struct {
	dir, compare string
}

func newProject(t *testing.T) project {
	t.Helper()
	p := project{dir: t.TempDir(), compare: testkit.Build(t, testkit.Compare)}
	if *freeze {
		p.compare = releasedProgram(t, "compare")
	}
	require.NoError(t, os.CopyFS(p.dir, os.DirFS(frozen+"/project")))
	return p
}

func releasedProgram(t *testing.T, name string) string {
	t.Helper()
	if *released == "" {
		t.Skip("needs -released; .ci/promises builds the release and gives it")
	}
	return filepath.Join(*released, name)
}

// run splits the line at spaces.
func (p project) run(t *testing.T, line string) testkit.Result {
	t.Helper()
	args := append([]string{"-c", `cd "$0" && exec "$@"`, p.dir, p.compare}, strings.Fields(line)...)
	return testkit.Start(t, "sh", args...).Result()
}

// golden returns what the release gave in place of the text.
func golden(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(frozen, "golden", name)
	if _, err := os.Stat(path); err != nil && *freeze {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func (p project) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	require.NoError(t, err)
	return string(content)
}

func needInterpreters(t *testing.T) {
	t.Helper()
	testkit.NeedInterpreter(t, "mine.py")
	testkit.NeedInterpreter(t, "mine.R")
}
