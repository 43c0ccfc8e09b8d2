package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/testkit"
	"github.com/unshuffle/unshuffle/internal/wire"
)

func TestMain(m *testing.M) {
	defer testkit.Cleanup()
	m.Run()
}

var stillCell = data.PaperCell(20, 3, 2, 0, 10)

func resolve(t *testing.T, texts ...string) []*host.Estimator {
	t.Helper()
	var specs []catalog.Spec
	for _, text := range texts {
		specs = append(specs, catalog.Parse(text))
	}
	estimators, err := catalog.Catalog{}.Resolve(t.Context(), specs)
	require.NoError(t, err)
	return estimators
}

// bystander keeps no answer and shows no progress.
type bystander struct{}

func (bystander) Planned(int)                                  {}
func (bystander) Finished(plugin.Estimator, *record.Outcome)   {}
func (bystander) Keep(*wire.FitResponse) (*record.Kept, error) { return nil, nil }
func (bystander) Load(*record.Kept) *wire.FitResponse          { return nil }

func newRunner(workers int, options host.Options) *Runner {
	return New(Config{
		Source: Source{Source: synth.Source{Seed: 1}}, Workers: workers, Host: options,
		Known: &record.Set{}, Archive: bystander{}, Observer: bystander{},
		Save: func(record.Source, plugin.Estimator, record.Outcome) error { return nil },
	})
}

func run(t *testing.T, options host.Options, requests ...Request) []record.Series {
	t.Helper()
	r := newRunner(1, options)
	defer r.Close()
	series, err := r.Run(t.Context(), requests)
	require.NoError(t, err)
	return series
}

var patient = host.Options{Timeout: time.Minute}

func onTrial(trial int) string {
	return fmt.Sprint(":on=", synth.Draw(stillCell, 1, trial).EstimatorSeed)
}

func TestABadPluginCostsOnlyItsOwnTrial(t *testing.T) {
	for _, c := range []struct{ fault, cause, message string }{
		{"panic", plugin.CauseCrash, "panic: on purpose"},
		{"exit", plugin.CauseCrash, "exit status 7"},
		{"child-exit", plugin.CauseCrash, "exit status 7"},
		{"term", plugin.CauseCrash, "signal: terminated"},
		{"error", plugin.CauseError, "gave up"},
		{"busy", plugin.CauseTimeout, "no answer within 3s"},
		{"stop", plugin.CauseTimeout, "no answer within 3s"},
		{"flood", plugin.CauseTimeout, "no answer within 3s"},
		{"repeat", plugin.CauseInvalid, "used twice"},
		{"short", plugin.CauseInvalid, "19 entries for 20 rows"},
		{"transpose", plugin.CauseInvalid, "transposed"},
		{"nan", plugin.CauseInvalid, "NaN"},
		{"empty", plugin.CauseInvalid, "neither"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			t.Parallel()
			pids, options := filepath.Join(t.TempDir(), "pids"), patient
			if c.cause == plugin.CauseTimeout {
				options.Timeout = 3 * time.Second
			}
			bad := testkit.Build(t, testkit.Faulty) + ":fault=" + c.fault + onTrial(1) + ":pids=" + pids
			series := run(t, options, Request{Cell: stillCell, Estimators: resolve(t, bad, testkit.Build(t, testkit.OneStep)), Trials: 4})

			require.Equal(t, 3, series[0].Count(record.OK))
			require.Equal(t, 4, series[1].Count(record.OK))
			failed := series[0].Outcomes[1]
			require.Equal(t, c.cause, failed.Detail.Cause)
			require.Contains(t, failed.Detail.Message, c.message)
			require.Zero(t, failed.Value(metric.Recovery))
			require.LessOrEqual(t, len(failed.Detail.Stderr), 4096)
			if c.fault == "flood" {
				require.Contains(t, failed.Detail.Stderr, "xxxx")
			} else {
				require.Contains(t, failed.Detail.Stderr, "last words")
			}
			ids := testkit.Words(pids)
			require.NotEqual(t, ids[0], ids[len(ids)-1], "the plugin was not restarted")
			testkit.RequireDead(t, pids)
		})
	}
}

func TestOutputAndChildrenAreHarmlessIfTheAnswerIsGood(t *testing.T) {
	pids, faulty := filepath.Join(t.TempDir(), "pids"), testkit.Build(t, testkit.Faulty)
	estimators := resolve(t, faulty+":fault=chatter", faulty+":fault=child:pids="+pids)
	for _, s := range run(t, patient, Request{Cell: stillCell, Estimators: estimators, Trials: 2}) {
		require.Equal(t, 2, s.Count(record.OK))
	}
	testkit.RequireDead(t, pids)
}

func TestThreeTimeoutsSkipTheRestOfACell(t *testing.T) {
	estimators := resolve(t, testkit.Build(t, testkit.Faulty)+":fault=busy")
	series := run(t, host.Options{Timeout: 50 * time.Millisecond},
		Request{Cell: stillCell, Estimators: estimators, Trials: 10},
		Request{Cell: data.PaperCell(21, 3, 2, 0, 10), Estimators: estimators, Trials: 2})
	require.Equal(t, 3, series[0].Count(record.Failed))
	require.Equal(t, 7, series[0].Missing)
	require.True(t, series[0].Skipped)
	require.Equal(t, 2, series[1].Count(record.Failed))
	require.False(t, series[1].Skipped)
}

func TestAnEstimatorGetsOnlyTheTruthItAskedFor(t *testing.T) {
	t.Setenv("OPENBLAS_NUM_THREADS", "64")
	for _, needs := range []string{"", "b", "p", "s", "h", "bpsh"} {
		estimators := resolve(t, testkit.Build(t, testkit.Faulty)+":fault=report:needs="+needs)
		s := run(t, host.Options{Timeout: time.Minute, Threads: 3}, Request{Cell: stillCell, Estimators: estimators, Trials: 1})[0]
		has := func(letter string) bool { return strings.Contains(needs, letter) }
		want := fmt.Sprintf("b=%t p=%t s=%t h=%t", has("b"), has("p"), has("s"), has("h"))
		require.Equal(t, []string{want, "3 3"}, s.Outcomes[0].Detail.Warnings)
		require.Equal(t, !has("p"), s.Measures(metric.Recovery))
		require.Equal(t, !has("b"), s.Measures(metric.BError))
	}
}

func TestALargeProblemGoesThrough(t *testing.T) {
	cell := data.PaperCell(250_000, 100, 1, 0, 10)
	require.Greater(t, cell.Bytes(), 200e6)
	s := run(t, patient, Request{Cell: cell, Estimators: resolve(t, testkit.Build(t, testkit.Faulty)), Trials: 1})[0]
	require.Equal(t, 1.0, s.Outcomes[0].Value(metric.Recovery))
}

func TestALongTMPDIRWorks(t *testing.T) {
	faulty, long := testkit.Build(t, testkit.Faulty), filepath.Join(t.TempDir(), strings.Repeat("d", 100))
	require.NoError(t, os.Mkdir(long, 0o700))
	t.Setenv("TMPDIR", long)
	require.Equal(t, 1, run(t, patient, Request{Cell: stillCell, Estimators: resolve(t, faulty), Trials: 1})[0].Count(record.OK))
}

func TestAPluginEditedDuringARunIsNotMixedIn(t *testing.T) {
	dir, script := t.TempDir(), "#!/bin/sh\nexec "+testkit.Build(t, testkit.Faulty)+"\n"
	estimators := resolve(t, testkit.Write(t, dir, "wrapper", script))
	testkit.Write(t, dir, "wrapper", script+"# edited\n")
	r := newRunner(2, patient)
	defer r.Close()
	series, err := r.Run(t.Context(), []Request{{Cell: stillCell, Estimators: estimators, Trials: 5}})
	require.ErrorContains(t, err, "changed during the run")
	require.Empty(t, series[0].Outcomes)
}

func TestOrderRotatesAndNothingIsFittedTwice(t *testing.T) {
	faulty := testkit.Build(t, testkit.Faulty)
	estimators := resolve(t, faulty, faulty+":needs=h", faulty+":fault=none")
	var told []bool
	r := newRunner(1, patient)
	r.config.Save = func(_ record.Source, e plugin.Estimator, _ record.Outcome) error {
		told = append(told, e.Told == "h")
		return nil
	}
	defer r.Close()
	for _, trials := range []int{2, 1, 3} {
		series, err := r.Run(t.Context(), slices.Repeat([]Request{{Cell: stillCell, Estimators: estimators, Trials: trials}}, 2))
		require.NoError(t, err)
		require.Len(t, series, 6)
		for _, s := range series {
			require.Len(t, s.Outcomes, trials)
		}
	}
	require.Equal(t, []bool{false, true, true, false, false, true}, told)
}

func TestCheckMemory(t *testing.T) {
	large := []data.Cell{data.PaperCell(1_000_000, 100, 20, 0, 1)}
	require.ErrorContains(t, CheckMemory(large, 100, 1024), "fewer --workers")
	require.NoError(t, CheckMemory([]data.Cell{stillCell}, 5, 64))
}
