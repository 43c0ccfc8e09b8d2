package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

var update = flag.Bool("update", false, "write the golden files again")

// These are the outputs for people, which may improve, but not by accident. They come from
// stored results, or have no times, so they are the same in every run.
func TestOutputsForPeopleMatchTheirGoldenFiles(t *testing.T) {
	const columns = " --x dose,age,site --y y,z --text site --missing ? "
	for name, line := range map[string]string{
		"report.txt":    "report results --versus onestep --seed 7",
		"failures.md":   "report results --seed 1 --format markdown",
		"report.tex":    "report results --n 39,30 --seed 7 --format latex",
		"curve.svg":     "report results --n 40 --figure curve.svg --metric b_error --log x && cat curve.svg curve.csv",
		"time.csv":      "report results --n 40 --figure time.svg --plot time --metric wrong_rows && cat time.csv",
		"page.html":     "report results --seed 1 --html page.html && grep -v base64 page.html",
		"check.txt":     "check claims.yaml",
		"threshold.txt": "threshold --vary h --n 30 --p 2 --m 4 --snr 1e4 --trials 20 --estimators altmin,oracle-pi,ml",
		"fit.txt":       "fit data.csv" + columns + "--estimators naive,onestep,ml",
		"list.txt":      "list onestep altmin:iterations=3 oracle oracle-map",
		"findings.txt":  "plugin test ml",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			require.NoError(t, os.CopyFS(p.dir, os.DirFS(filepath.Join(testkit.Root(t), "promises/testdata/release1/project"))))
			got := p.shell("compare " + line).Result().Stdout
			path := filepath.Join(testkit.Root(t), "cmd/compare/testdata/golden", name)
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got), 0o666))
			}
			require.Greater(t, strings.Count(got, "\n"), 3)
			require.Equal(t, readFile(t, path), got)
		})
	}
}
