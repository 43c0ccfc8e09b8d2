package fit_test

import (
	"context"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data/linked"
	"github.com/unshuffle/unshuffle/internal/fit"
	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// With the argument "serve", the test binary is a plugin.
func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{"serve"}) {
		framework.Serve(leastSquares{})
		return
	}
	os.Exit(m.Run())
}

type leastSquares struct{}

func (leastSquares) Describe(framework.Params) (framework.Info, error) {
	return framework.Info{Name: "ls"}, nil
}

func (leastSquares) Fit(_ context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	var b mat.Dense
	err := b.Solve(p.X, p.Y)
	return framework.Estimate{Coefficients: &b, MovedShare: new(0.0)}, err
}

// line fits some copies of five points. On one copy the textbook gives y = 2.2 + 0.6x, with
// residuals of -0.8, 0.6, 1, -0.6 and -0.2. Without replicates, the intervals are classical.
func line(t *testing.T, copies, replicates, workers int) *fit.Fit {
	self, err := os.Executable()
	require.NoError(t, err)
	probe, err := host.NewProbe(t.Context(), host.Plugin{Command: []string{self, "serve"}}, time.Minute)
	require.NoError(t, err)
	defer probe.Close()
	e, err := probe.Describe(t.Context(), "ls", nil)
	require.NoError(t, err)

	file := testkit.Write(t, t.TempDir(), "a.csv", "x,y\n"+strings.Repeat("1,2\n2,4\n3,5\n4,4\n5,5\n", copies))
	d, err := linked.Load(linked.Source{File: file, X: "x", Y: "y"})
	require.NoError(t, err)
	methods := []fit.Method{{Estimator: e, Classical: replicates == 0}}
	intervals := map[bool]fit.Intervals{true: fit.Own, false: fit.Bootstrap}[replicates == 0]
	result, err := fit.Run(t.Context(), file, d, methods, fit.Options{
		Seed: 1, Intervals: intervals, Level: 0.95, Replicates: replicates, Workers: workers,
		Host: host.Options{Timeout: time.Minute}, Progress: progress.New(io.Discard),
	})
	require.NoError(t, err)
	return result.Fits[0]
}

func TestClassicalIntervalsAreTheTextbooks(t *testing.T) {
	const t3 = 3.182446305 // Student's 97.5% point, for 3 degrees of freedom
	f := line(t, 1, 0, 1)
	require.InDeltaSlice(t, []float64{2.2, 0.6}, mat.Col(nil, 0, f.Terms), 1e-12)
	require.InDelta(t, 2.2-t3*math.Sqrt(0.88), f.Term(0, 0, 0.95).Low, 1e-8)
	require.InDelta(t, 0.6+t3*math.Sqrt(0.08), f.Term(1, 0, 0.95).High, 1e-8)
	require.InDelta(t, 0.12403, f.Term(1, 0, 0.95).P, 1e-5)
	require.InDelta(t, math.Sqrt(0.8), f.Sigma[0], 1e-12)
	require.InDeltaSlice(t, []float64{0.88, -0.24, -0.24, 0.08}, f.Errors.Covariance.RawMatrix().Data, 1e-12)
}

func TestBootstrapApproachesTheSandwichOnAnyNumberOfWorkers(t *testing.T) {
	// White's variances, Σw²r², are 0.5496 and 0.0344 on one copy.
	want := []float64{math.Sqrt(0.5496 / 40), math.Sqrt(0.0344 / 40)}
	f := line(t, 40, 300, 1)
	require.InEpsilonSlice(t, want, mat.Col(nil, 0, f.Errors.Standard), 0.12)
	require.Equal(t, f.Errors, line(t, 40, 300, 2).Errors)
}

func TestLinksAreNumberedAsInTheFile(t *testing.T) {
	result := fit.Result{
		Data: &linked.Data{IDs: make([]string, 4), Used: []int{0, 2, 3}},
		Fits: []*fit.Fit{{}, {Answer: host.Answer{Estimate: framework.Estimate{
			Permutation: []int{1, 0, 2}, InPlace: []float64{0.1, 0.4, 0.5}, LinkProbability: []float64{0.9, 0.6, 0.5},
			Inference: &framework.Inference{},
		}}}},
	}
	links, from := result.Links()
	require.Equal(t, []fit.Link{
		{Status: fit.Relinked, Probability: 0.1, Partner: 2, PartnerProbability: 0.9},
		{Status: fit.Dropped},
		{Status: fit.Doubtful, Probability: 0.4},
		{Status: fit.Kept, Probability: 0.5},
	}, links)
	require.Equal(t, 1, from.SurePartners())
	require.Equal(t, []int{1}, result.Dropped())
}
