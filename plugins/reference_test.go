package plugins_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/data/synth"
	"github.com/unshuffle/unshuffle/internal/wire"
	"github.com/unshuffle/unshuffle/plugins/altmin"
	"github.com/unshuffle/unshuffle/plugins/onestep"
	"github.com/unshuffle/unshuffle/plugins/oracle"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

type configured struct {
	framework.Estimator
	params framework.Params
}

var core = map[string]configured{
	"onestep":              {onestep.New(), nil},
	"altmin":               {altmin.New(), nil},
	"oracle-b":             {oracle.New()[0], nil},
	"oracle-pi":            {oracle.New()[1], nil},
	"twostage":             {twostage.New(), nil},
	"twostage:sigma=known": {twostage.New(), framework.Params{"sigma": "known"}},
}

func (c configured) fit(t *testing.T, d *data.Dataset) framework.Estimate {
	t.Helper()
	truth := framework.Truth{B: d.B, Permutation: d.Permutation, Sigma: &d.Sigma, H: &d.H}
	side := map[string]*mat.Dense{framework.Trusted: wire.FlagColumn(d.Trusted())}
	if !d.HidesBlocks {
		side[framework.Blocks] = wire.Column(d.Blocks())
	}
	estimate, err := c.Fit(t.Context(), framework.Problem{X: d.X, Y: d.Y, Seed: d.EstimatorSeed, Truth: truth, Inputs: side}, c.params)
	require.NoError(t, err)
	return estimate
}

func matrix(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

// The cases come from an independent NumPy and SciPy implementation.
func TestReferenceCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.json")
	require.NoError(t, err)
	require.Len(t, files, 6)
	for _, file := range files {
		var reference struct {
			X, Y, B     [][]float64
			Permutation []int
			Sigma       float64
			Expected    map[string]struct {
				Permutation  []int
				Coefficients [][]float64
			}
		}
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &reference))
		data := &data.Dataset{Problem: data.Problem{X: matrix(reference.X), Y: matrix(reference.Y), B: matrix(reference.B), Permutation: reference.Permutation, Sigma: reference.Sigma}}
		for name, want := range reference.Expected {
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) {
				got := core[name].fit(t, data)
				require.Equal(t, want.Permutation, got.Permutation)
				if want.Coefficients != nil {
					require.InDeltaSlice(t, slices.Concat(want.Coefficients...), got.Coefficients.RawMatrix().Data, 1e-6)
				}
			})
		}
	}
}

func TestAltminStartsAsOnestepAndReportsItsCap(t *testing.T) {
	d := synth.Draw(data.PaperCell(200, 2, 1, 50, math.Inf(1)), 1, 0)
	capped := func(iterations string) framework.Estimate {
		return configured{altmin.New(), framework.Params{"iterations": iterations}}.fit(t, d)
	}
	require.Equal(t, core["onestep"].fit(t, d), capped("0"))
	require.Equal(t, 1, capped("1").Iterations)
	require.False(t, capped("1").Converged)
	require.True(t, capped("100").Converged)
}

func TestTwostageRecoversEveryNoiselessTrial(t *testing.T) {
	for trial := range 100 {
		d := synth.Draw(data.PaperCell(500, 2, 1, 125, math.Inf(1)), 1, trial)
		for _, name := range []string{"twostage", "twostage:sigma=known"} {
			require.Equal(t, d.Permutation, core[name].fit(t, d).Permutation, "%s, trial %d", name, trial)
		}
	}
}

func TestADuplicatedColumnGivesAWarningAndSmallCoefficients(t *testing.T) {
	d := synth.Draw(data.PaperCell(60, 5, 3, 10, 50), 1, 0)
	d.X.SetCol(4, mat.Col(nil, 0, d.X))
	for _, name := range []string{"onestep", "altmin", "twostage", "oracle-pi"} {
		got := core[name].fit(t, d)
		require.Contains(t, got.Warnings[0], "rank 4", name)
		require.InDeltaSlice(t, got.Coefficients.RawRowView(0), got.Coefficients.RawRowView(4), 1e-9, name)
		require.Less(t, mat.Norm(got.Coefficients, 2), 3.0, name)
	}
}
