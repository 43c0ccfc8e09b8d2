package lineage_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	goplugin "github.com/hashicorp/go-plugin"
	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/lineage"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/plugin/uses"
	"github.com/unshuffle/unshuffle/internal/store"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// With the arguments "serve" and a script, the test binary stands in for the bridge.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		framework.Serve(reader{os.Args[2]})
		return
	}
	os.Exit(m.Run())
}

// reader logs that each fit opens the file that $INPUT names, beside its script.
type reader struct{ script string }

func (reader) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "mine"}, nil
}

func (r reader) Fit(context.Context, framework.Problem, framework.Params) (framework.Estimate, error) {
	entry := "read 5 " + filepath.Join(filepath.Dir(r.script), os.Getenv("INPUT")) + "\x00"
	log := filepath.Join(os.Getenv(goplugin.EnvUnixSocketDir), uses.LogName)
	return framework.Estimate{NotApplicable: "it only reads"}, os.WriteFile(log, []byte(entry), 0o600)
}

func setInput(t *testing.T, dir, name, text string) {
	t.Setenv("INPUT", name)
	require.NoError(t, os.Chtimes(testkit.Write(t, dir, name, text), time.Time{}, time.Unix(5, 0)))
}

func program(file string) *host.Estimator {
	identity := plugin.Identity{Name: "mine", Params: "{}", Fingerprint: "hash"}
	return &host.Estimator{
		Estimator: plugin.Estimator{Identity: identity, Label: file},
		Plugin:    host.Plugin{Command: []string{file}, File: file}, Info: &wire.Info{},
	}
}

func script(t *testing.T, dir string) *host.Estimator {
	self, err := os.Executable()
	require.NoError(t, err)
	file := testkit.Write(t, dir, "mine.py", "")
	source := host.Plugin{Command: []string{self, "serve", file}, File: file, Script: true}
	probe, err := host.NewProbe(t.Context(), source, time.Minute)
	require.NoError(t, err)
	defer probe.Close()
	e, err := probe.Describe(t.Context(), "mine", map[string]string{})
	require.NoError(t, err)
	e.Label = "mine"
	return e
}

// run settles the estimators against a folder, and stores the run there. It returns their
// fingerprints without the hash, and the reasons for setting records aside.
func run(t *testing.T, out string, afresh bool, estimators ...*host.Estimator) (suffixes, reasons []string) {
	stored, err := store.Read(nil, out)
	require.NoError(t, err)
	config := lineage.Config{Stored: stored, Estimators: estimators, Workers: 1, Host: host.Options{Timeout: time.Minute}}
	if !estimators[0].Plugin.Script {
		config.Unrepeatable = estimators // These programs are empty files, and cannot be asked.
	}
	if afresh {
		config.Rerun = estimators
	}
	ledger, err := lineage.Settle(t.Context(), config)
	require.NoError(t, err)
	provenance := store.Run{Uses: ledger.Uses()}
	for _, e := range estimators {
		suffixes = append(suffixes, strings.TrimPrefix(e.Fingerprint, e.Hash()))
		for _, old := range ledger.Replaced(e) {
			reasons = append(reasons, old.Why)
		}
		entry := store.RunEstimator{Estimator: store.NewEstimator(e.Estimator), File: e.Plugin.File}
		provenance.Estimators = append(provenance.Estimators, entry)
	}
	writer, err := store.Create(out, provenance)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return suffixes, reasons
}

func TestAScriptsRecordsFollowItsFiles(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	described := script(t, dir)
	for _, step := range []struct{ file, text, suffix, reason string }{
		{"a.csv", "1", "", ""},
		{"a.csv", "1", "", ""},
		{"a.csv", "2", "+2", "has changed (a.csv differs)"},
		{"a.csv", "1", "", "has changed (a.csv differs)"},
	} {
		setInput(t, dir, step.file, step.text)
		e := *described
		suffixes, reasons := run(t, out, false, &e)
		require.Equal(t, []string{step.suffix}, suffixes, step)
		require.Equal(t, step.reason, strings.Join(reasons, "; "), step)
	}
}

func TestTwinsKeepTheirOwnRecordsAndAMovedProgramItsOld(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	a := testkit.Write(t, dir, "a", "")
	b := testkit.Write(t, dir, "b", "")
	suffixes, _ := run(t, out, false, program(a), program(b))
	require.Equal(t, []string{"", "+2"}, suffixes)
	suffixes, _ = run(t, out, false, program(b), program(a))
	require.Equal(t, []string{"+2", ""}, suffixes)
	require.NoError(t, os.Rename(b, b+"-moved"))
	suffixes, _ = run(t, out, false, program(b+"-moved"))
	require.Equal(t, []string{"+2"}, suffixes)
}

func TestARerunStaysCurrent(t *testing.T) {
	out := t.TempDir()
	file := testkit.Write(t, t.TempDir(), "a", "")
	var got []string
	for _, afresh := range []bool{false, true, false, true} {
		suffixes, reasons := run(t, out, afresh, program(file))
		got = append(got, strings.Join(append(suffixes, reasons...), " "))
	}
	require.Equal(t, []string{"", "~2 is fitted afresh", "~2", "~3 is fitted afresh"}, got)
}

func TestLedgerSavesWhatIsNewAndRefusesAConflict(t *testing.T) {
	stored, err := store.Read(nil)
	require.NoError(t, err)
	e := program("mine.py")
	e.Plugin.Script = true
	config := lineage.Config{Stored: stored, Estimators: []*host.Estimator{e}, Unrepeatable: []*host.Estimator{e}}
	ledger, err := lineage.Settle(t.Context(), config)
	require.NoError(t, err)
	var saved [][]string
	ledger.Save = func(all []store.Uses) error {
		saved = append(saved, all[0].Paths())
		return nil
	}
	add := func(file, hash string) error { return ledger.Add(e, uses.Set{Files: map[string]string{file: hash}}) }
	require.NoError(t, errors.Join(add("a", "1"), add("a", "1"), add("b", "1")))
	require.Equal(t, host.ChangedError{Label: "mine.py", File: "a"}, add("a", "2"))
	require.Equal(t, [][]string{{"a"}, {"a", "b"}}, saved)
}
