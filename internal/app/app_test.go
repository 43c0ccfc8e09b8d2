package app_test

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/results"
	"github.com/unshuffle/unshuffle/internal/app/run"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// With the argument "serve", the test binary is the app's one built-in plugin.
func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{"serve"}) {
		framework.Serve(still{})
		return
	}
	os.Exit(m.Run())
}

// still answers that no row has moved, so exactly h of n are wrong.
type still struct{}

func (still) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "still"}, nil
}

func (still) Fit(_ context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	return framework.Estimate{Permutation: assign.Identity(p.X.RawMatrix().Rows)}, nil
}

func newApp(t *testing.T, stdout io.Writer) app.App {
	self, err := os.Executable()
	require.NoError(t, err)
	builtin := catalog.Builtin{Name: "baseline", Estimators: []framework.Estimator{still{}}, Command: []string{self, "serve"}}
	show := func(output doc.Output) error { return output.Write(stdout, io.Discard, doc.CSV) }
	return app.App{Catalog: catalog.Catalog{Builtins: []catalog.Builtin{builtin}}, Stdout: stdout, Stderr: io.Discard, Show: show}
}

// set takes names and texts in turn.
func set(options []setting.Option, pairs ...string) (err error) {
	for pair := range slices.Chunk(pairs, 2) {
		err = cmp.Or(err, setting.Find(options, pair[0]).Set(setting.Value{Text: pair[1], Origin: pair[0]}))
	}
	return err
}

func compareSmall(t *testing.T, file, out string, more ...string) error {
	var r run.Request
	r.File = file
	small := []string{"estimators", "still", "out", out, "n", "20", "p", "2", "h", "2,5", "snr", "3", "trials", "3", "seed", "7", "workers", "1"}
	if err := set(r.Options(app.Defaults{}), append(small, more...)...); err != nil {
		return err
	}
	return run.Compare(t.Context(), newApp(t, io.Discard), r)
}

func TestShardsMakeEachRecordOnceAndFiltersPickAmongThem(t *testing.T) {
	folders := []string{t.TempDir(), t.TempDir()}
	for i, shard := range []string{"1/2", "2/2"} {
		require.NoError(t, compareSmall(t, "", folders[i], "shard", shard))
	}
	report := func(folders []string, filter ...string) (string, error) {
		var out strings.Builder
		r := results.ReportRequest{Folders: folders, Records: true}
		require.NoError(t, set(r.Options(), filter...))
		err := results.Report(t.Context(), newApp(t, &out), r)
		return out.String(), err
	}
	records := func(folders []string, filter ...string) (found []string) {
		text, err := report(folders, filter...)
		require.NoError(t, err)
		for _, row := range testkit.ParseCSV(t, text) {
			found = append(found, row["trial"]+": "+row["wrong_rows"])
		}
		return found
	}
	all := []string{"0: 0.1", "1: 0.1", "2: 0.1", "0: 0.25", "1: 0.25", "2: 0.25"}
	require.ElementsMatch(t, all, append(records(folders[:1]), records(folders[1:])...))
	require.Equal(t, all[3:], records(folders, "estimators", "baseline", "seed", "6,7", "h", "0.25n"))

	for _, c := range [][3]string{
		{"seed", "8", "no stored record matches"},
		{"cpu", "abacus", "no stored record matches"},
		{"estimators", "still,stil", `did you mean "still"`},
	} {
		_, err := report(folders, c[0], c[1])
		require.ErrorContains(t, err, c[2])
	}
}

func TestBadOptionsAreRefusedBeforeAnythingIsStored(t *testing.T) {
	dir := t.TempDir()
	file, out := testkit.Write(t, dir, "study.yaml", "trials: 3\n"), filepath.Join(dir, "results")
	for want, options := range map[string][]string{
		"write K/N":          {"shard", "3/2"},
		"at a precision":     {"shard", "1/2", "precision", "0.1"},
		"has changed since":  {"expect", "0123"},
		"is a file, not a":   {"html", filepath.Join(file, "a.html")},
		"that is a folder":   {"html", dir},
		"overwrite an input": {"html", dir + "/./study.yaml"},
	} {
		require.ErrorContains(t, compareSmall(t, file, out, options...), want)
		require.NoDirExists(t, out)
	}
}
