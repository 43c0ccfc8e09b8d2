package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sbinet/npyio"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestDatasetRoundTripsAndReplacesNothing(t *testing.T) {
	dir, cell := t.TempDir(), data.PaperCell(7, 3, 2, 3, 5)
	d := synth.Draw(cell, 1, 0)
	for range 2 {
		names, err := Dataset(dir, &d.Problem)
		require.NoError(t, err)
		require.Equal(t, []string{"X", "Y", "B", "permutation"}, names)
	}
	_, err := Dataset(dir, &synth.Draw(cell, 1, 1).Problem)
	require.ErrorContains(t, err, "holds other data")

	for name, want := range map[string]*mat.Dense{"X": d.X, "Y": d.Y, "B": d.B} {
		file, err := os.Open(filepath.Join(dir, name+".npy"))
		require.NoError(t, err)
		var got mat.Dense
		require.NoError(t, npyio.Read(file, &got))
		require.NoError(t, file.Close())
		require.True(t, mat.Equal(want, &got), name)
		for i, line := range testkit.Words(filepath.Join(dir, name+".csv")) {
			for j, field := range strings.Split(line, ",") {
				require.Equal(t, want.At(i, j), testkit.Number(t, field))
			}
		}
	}
	lines := testkit.Words(filepath.Join(dir, "permutation.csv"))
	for i, j := range d.Permutation {
		require.EqualValues(t, j, testkit.Number(t, lines[i]))
	}
}
