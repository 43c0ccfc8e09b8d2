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
	released = flag.String("released", "", "`folder` with one for each release, which has its compare and goplugin")
	freeze   = flag.Bool("freeze", false, "let the released compare write the golden files that are missing")
)

// release names a folder of testdata.
type release string

const (
	first  release = "release1"
	second release = "release2"
)

func TestMain(m *testing.M) {
	defer testkit.Cleanup()
	m.Run()
}

// project is a copy of the files that were written for a release, with its results.
type project struct {
	release
	dir, compare string
}

func (r release) newProject(t *testing.T) project {
	t.Helper()
	p := project{release: r, dir: t.TempDir(), compare: testkit.Build(t, testkit.Compare)}
	if *freeze {
		p.compare = r.program(t, "compare")
	}
	require.NoError(t, os.CopyFS(p.dir, os.DirFS(r.path("project"))))
	return p
}

func (r release) path(parts ...string) string {
	return filepath.Join("testdata", string(r), filepath.Join(parts...))
}

func (r release) program(t *testing.T, name string) string {
	t.Helper()
	if *released == "" {
		t.Skip("needs -released; .ci/promises builds the releases and gives it")
	}
	return filepath.Join(*released, string(r), name)
}

// run splits the line at spaces.
func (p project) run(t *testing.T, line string) testkit.Result {
	t.Helper()
	args := append([]string{"-c", `cd "$0" && exec "$@"`, p.dir, p.compare}, strings.Fields(line)...)
	return testkit.Start(t, "sh", args...).Result()
}

// golden returns what the release gave in place of the text.
func (r release) golden(t *testing.T, name, text string) string {
	t.Helper()
	path := r.path("golden", name)
	if _, err := os.Stat(path); err != nil && *freeze {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// requireGolden runs a command that must succeed, and print what it did in the release.
func (p project) requireGolden(t *testing.T, l leeway, name, line string) {
	t.Helper()
	result := p.run(t, line)
	require.Zero(t, result.Status, result.Stderr)
	l.requireSame(t, name, p.golden(t, name, result.Stdout), result.Stdout)
}

func (p project) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	require.NoError(t, err)
	return string(content)
}

func needInterpreters(t *testing.T, files ...string) {
	t.Helper()
	for _, file := range files {
		testkit.NeedInterpreter(t, file)
	}
}
