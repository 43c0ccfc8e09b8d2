package plugin_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/wire"
)

func TestFingerprintsComeApart(t *testing.T) {
	code := plugin.FreeVariant(plugin.Variant("sha256:ab", "cd"), func(code string) bool {
		return code != "sha256:ab+cd" && code != "sha256:ab+cd+2"
	})
	id := plugin.Identity{Fingerprint: plugin.Fingerprint(code, 12)}
	require.Equal(t, "sha256:ab+cd+3~12", id.Fingerprint)
	require.Equal(t, "sha256:ab+cd+3", id.Code())
	require.Equal(t, "sha256:ab", id.Hash())
	require.Equal(t, 12, id.Rerun())

	id.Fingerprint = plugin.Fingerprint(plugin.Variant("builtin:1", ""), 1)
	require.Equal(t, "builtin:1", id.Fingerprint)
	require.Equal(t, 1, id.Rerun())
}

func TestEachPartOfTheTruthTravelsAlone(t *testing.T) {
	problem := &data.Problem{B: mat.NewDense(1, 2, []float64{7, 8}), Permutation: []int{1, 2, 0}, Sigma: 0, H: 3}
	for name, want := range map[string]*wire.Truth{
		"b": {B: wire.NewMatrix(problem.B)}, "permutation": {Permutation: wire.NewPermutation([]int{1, 2, 0})},
		"sigma": {Sigma: new(0.0)}, "h": {H: new(int64(3))},
	} {
		told := plugin.NewTold(name)
		require.Equal(t, told, plugin.Asked(&wire.Info{Needs: told.Needs()}))
		require.Empty(t, plugin.Asked(&wire.Info{Uses: []string{name}}))

		request := &wire.FitRequest{}
		told.Send(request, problem)
		require.Equal(t, want, request.Truth)
		require.Empty(t, request.Inputs)
	}
}

func TestToldKeepsNamesThatItDoesNotKnow(t *testing.T) {
	require.Equal(t, "Π,σ,blocks", plugin.NewTold("permutation", "sigma", "blocks").Symbols())
	require.Equal(t, "-", plugin.NewTold().Symbols())
	require.False(t, plugin.NewTold("blocks").Has(plugin.B))
	require.False(t, plugin.NewTold("blocks").AnyTruth())
	require.True(t, plugin.NewTold("blocks", "h").AnyTruth())
}
