package plugins_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/plugins/twostage"
)

// At one noisy response nearly every link is wrong, and a refit on them inflates B.
func TestTwostageWithoutRefitKeepsTheFirstStage(t *testing.T) {
	const trials = 100
	var refitError, robustError float64
	for seed := range trials {
		p := sensing{n: 200, r: 200, p: 10, m: 1, h: 20, snr: 1}.draw(seed)
		refitted := estimateOf(t, twostage.New(), p, nil)
		require.Equal(t, refitted, estimateOf(t, twostage.New(), p, framework.Params{"refit": "always"}))
		robust := estimateOf(t, twostage.New(), p, framework.Params{"refit": "never"})
		require.Equal(t, refitted.Permutation, robust.Permutation)
		matched, err := assign.MatchFitted(t.Context(), p.Y, p.X, robust.Coefficients)
		require.NoError(t, err)
		require.Equal(t, robust.Permutation, matched)

		refitError += relativeError(refitted.Coefficients, p.Truth.B) / trials
		robustError += relativeError(robust.Coefficients, p.Truth.B) / trials
	}
	require.InDelta(t, 0.52, refitError, 0.04)
	require.InDelta(t, 0.26, robustError, 0.03)
}

func relativeError(got, want *mat.Dense) float64 {
	var gap mat.Dense
	gap.Sub(got, want)
	return mat.Norm(&gap, 2) / mat.Norm(want, 2)
}

func TestTwostageNamesTheChoicesOfRefit(t *testing.T) {
	_, err := twostage.New().Describe(framework.Params{"refit": "no"})
	require.EqualError(t, err, `refit is "no"; use always or never`)
}
