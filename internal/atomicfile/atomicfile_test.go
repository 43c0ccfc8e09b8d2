package atomicfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func content(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestALinkAndPermissionsSurvive(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("sub", 0o700))
	require.NoError(t, os.Symlink("../real", "sub/link"))
	require.NoError(t, Write("sub/link", []byte("first")))
	require.NoError(t, os.Chmod("real", 0o640))
	require.NoError(t, Write("sub/link", []byte("2nd")))

	require.Equal(t, "2nd", content(t, "real"))
	stat, err := os.Stat("real")
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o640), stat.Mode())
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	require.Len(t, entries, 2, "no draft is left")
}

func TestAPipeIsWrittenInPlace(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	written := make(chan error)
	go func() { written <- Write(pipe, []byte("text")) }()
	require.Equal(t, "text", content(t, pipe))
	require.NoError(t, <-written)
}

func TestAnErrorNamesTheUsersFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "a.csv")
	require.EqualError(t, Write(path, nil), "cannot write "+path+": no such file or directory")
}
