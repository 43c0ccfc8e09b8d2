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

func TestEachInputTravelsAlone(t *testing.T) {
	problem := &data.Problem{B: mat.NewDense(1, 2, []float64{7, 8}), Permutation: []int{1, 2, 0}, Sigma: 0, H: 3}
	for name, want := range map[string][]float64{"b": {7, 8}, "permutation": {1, 2, 0}, "sigma": {0}, "h": {3}} {
		input := plugin.FindInput(name)
		info := &wire.Info{}
		input.AskIn(info)
		require.Equal(t, plugin.NewTold(name), plugin.Asked(info))

		request := &wire.FitRequest{Truth: &wire.Truth{}}
		input.Send(request, problem)
		got, err := input.Receive(request).Dense()
		require.NoError(t, err)
		require.Equal(t, want, got.RawMatrix().Data)
		for _, other := range plugin.Inputs {
			require.Equal(t, other == input, other.Receive(request) != nil, "%s, with %s sent", other.Name, name)
		}
	}
}

func TestToldKeepsNamesThatItDoesNotKnow(t *testing.T) {
	require.Equal(t, "Π,σ,blocks", plugin.NewTold("permutation", "sigma", "blocks").Symbols())
	require.Equal(t, "-", plugin.NewTold().Symbols())
	require.False(t, plugin.NewTold("blocks").Has(plugin.B))
	require.False(t, plugin.NewTold("blocks").AnyTruth())
	require.True(t, plugin.NewTold("blocks", "h").AnyTruth())
}
