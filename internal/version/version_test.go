package version

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestACheckoutIsNamedOnlyWhileItMatchesTheProgram(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	folder := t.TempDir()
	git := func(line string) string {
		args := []string{"-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"}
		printed, err := exec.Command("git", append(args, strings.Fields(line)...)...).CombinedOutput()
		require.NoError(t, err, string(printed))
		return string(printed)
	}
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	earlier, later := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	write("cmd/main.go", "package main")
	write("archived.txt", "$Format:%H$\n")
	write(".gitattributes", "archived.txt export-subst")
	require.Empty(t, fromCheckout(folder, later))
	git("init")
	git("add .")
	require.Empty(t, fromCheckout(folder, later))
	git("commit -m first")
	commit := git("rev-parse HEAD")

	require.Equal(t, commit[:12], fromCheckout(folder, later))
	require.Empty(t, fromCheckout(folder, earlier))
	require.Empty(t, fromCheckout(filepath.Join(folder, "cmd"), later), "a copy inside another checkout")
	write("cmd/main.go", "package edited")
	require.Equal(t, commit[:12]+"+dirty", fromCheckout(folder, later))

	require.Contains(t, git("archive HEAD archived.txt"), "\x00"+commit)
	require.Equal(t, commit[:12], fromArchive(commit))
	require.Empty(t, fromArchive("$Format:%H$\n"))
}
