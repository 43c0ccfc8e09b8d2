package scaffold_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/scaffold"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func listing(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestNewNamesThePluginAfterItsFolder(t *testing.T) {
	for _, c := range []struct {
		language, plugin string
		files            []string
	}{
		{"go", "./my_idea", []string{"go.mod", "go.sum", "main.go", "main_test.go", "study.yaml"}},
		{"python", "./my_idea.py", []string{"my_idea.py", "study.yaml", "test_my_idea.py"}},
		{"r", "./my_idea.R", []string{"my_idea.R", "study.yaml", "test_my_idea.R"}},
	} {
		dir := filepath.Join(t.TempDir(), "my idea!")
		steps, err := scaffold.New("estimator", c.language, dir, "")
		require.NoError(t, err)
		require.Equal(t, c.files, listing(t, dir))
		require.Contains(t, steps, "compare plugin test "+c.plugin)
		spec, err := study.Load(filepath.Join(dir, "study.yaml"))
		require.NoError(t, err)
		require.True(t, slices.ContainsFunc(spec.Estimators, func(s catalog.Spec) bool { return s.Plugin == c.plugin }))
	}
}

func TestNewWritesNothingOverAUsersFile(t *testing.T) {
	dir := t.TempDir()
	file := testkit.Write(t, dir, "study.yaml", "mine")
	_, err := scaffold.New("estimator", "python", dir, "")
	require.ErrorContains(t, err, "exists already")
	require.Equal(t, []string{"study.yaml"}, listing(t, dir))
	require.Equal(t, []string{"mine"}, testkit.Words(file))
}
