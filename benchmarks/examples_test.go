package benchmarks

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// fitter keeps a real process for a script or a plugin binary.
func fitter(t testing.TB, path string) func(*host.Task) host.Answer {
	t.Helper()
	try := trier(t, path, time.Minute)
	return func(task *host.Task) host.Answer {
		answer, err := try(task)
		require.NoError(t, err)
		return answer
	}
}

func trier(t testing.TB, path string, timeout time.Duration) func(*host.Task) (host.Answer, error) {
	t.Helper()
	testkit.NeedInterpreter(t, catalog.Parse(path).Plugin)
	c := catalog.Catalog{Bridge: []string{testkit.Build(t, testkit.Compare), "__script"}}
	estimators, err := c.Resolve(t.Context(), []catalog.Spec{catalog.Parse(path)})
	require.NoError(t, err)
	session := host.NewSession(host.Options{Timeout: timeout})
	t.Cleanup(session.Close)
	return func(task *host.Task) (host.Answer, error) { return session.Fit(t.Context(), estimators[0], task) }
}

func TestLongTheSciPyExampleGivesOneStepsPermutations(t *testing.T) {
	testkit.Long(t)
	testkit.Need(t, "python3 with SciPy", "python3", "-c", "import scipy")
	ours, theirs := fitter(t, testkit.Build(t, testkit.OneStep)), fitter(t, "../examples/python/onestep_scipy.py")
	for _, cell := range []data.Cell{
		data.PaperCell(500, 50, 20, 125, 2), data.PaperCell(300, 30, 4, 100, 1), data.PaperCell(200, 2, 1, 50, 10), data.PaperCell(200, 3, 8, 200, 10),
	} {
		for trial := range 15 {
			task := host.NewTask(&synth.Draw(cell, 1, trial).Problem)
			want, got := theirs(task), ours(task)
			require.Equal(t, want.Permutation, got.Permutation, "%v, trial %d", cell, trial)
			require.InDeltaSlice(t, want.Coefficients.RawMatrix().Data, got.Coefficients.RawMatrix().Data, 1e-9)
		}
	}
}

func TestLongExamplesRecoverAndPassThePluginTest(t *testing.T) {
	testkit.Long(t)
	trimmed := filepath.Join(t.TempDir(), "trimmed")
	output, err := exec.Command("go", "build", "-C", "../examples/go", "-o", trimmed).CombinedOutput()
	require.NoError(t, err, "%s", output)
	for _, path := range []string{trimmed, "../examples/r/suspects.R", "../examples/python/onestep_scipy.py"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if testkit.NeedInterpreter(t, path); filepath.Ext(path) == ".py" {
				testkit.Need(t, "python3 with SciPy", "python3", "-c", "import scipy")
			}
			require.Equal(t, 10, recoveries(t, "--snr 50 --trials 10 --estimators "+path)[path])
			result := testkit.Start(t, testkit.Build(t, testkit.Compare), "plugin", "test", path).Result()
			require.Zero(t, result.Status, result.Stdout)
		})
	}
}

// BenchmarkCall times a whole call to an estimator that does nothing. A script's
// excess over Go's is what the bridge adds.
func BenchmarkCall(b *testing.B) {
	dir, task := b.TempDir(), host.NewTask(&synth.Draw(data.PaperCell(500, 50, 20, 125, 5), 1, 0).Problem)
	for _, path := range []string{
		testkit.Build(b, testkit.Faulty) + ":on=never",
		testkit.Write(b, dir, "idle.py", "import numpy as np\ndef fit(X, Y): return {'permutation': np.arange(len(X)), 'coefficients': np.zeros((X.shape[1], Y.shape[1]))}"),
		testkit.Write(b, dir, "idle.R", "fit <- function(X, Y) list(permutation = seq_len(nrow(X)), coefficients = matrix(0, ncol(X), ncol(Y)))"),
		testkit.Write(b, dir, "idle.m", "function r = idle(X, Y)\n"+
			"r = struct('permutation', 1:rows(X), 'coefficients', zeros(columns(X), columns(Y)));"),
	} {
		b.Run(filepath.Base(path), func(b *testing.B) {
			fit := fitter(b, path)
			fit(task)
			for b.Loop() {
				fit(task)
			}
		})
	}
}
