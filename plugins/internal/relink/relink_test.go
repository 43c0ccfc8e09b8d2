package relink

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/plugins/internal/links"
	"github.com/unshuffle/unshuffle/plugins/internal/linktest"
)

func search(t *testing.T, f linktest.File) *Links {
	fit, err := links.New(f.Data()).Linear(t.Context(), true)
	require.NoError(t, err)
	found, err := Search(t.Context(), fit.Even())
	require.NoError(t, err)
	return found
}

func TestPartnersProveThemselvesOnlyIfTheSignalIsStrong(t *testing.T) {
	f := linktest.New(1, 100, 0.1, linktest.Linear(1e-4))
	found := search(t, f)
	require.Equal(t, f.Perm, found.Perm)
	require.True(t, found.Proven())
	require.InDeltaSlice(t, f.Target()[:2], found.Estimate().Coefficients.RawMatrix().Data, 1e-6)

	require.False(t, search(t, linktest.New(1, 1000, 0.3, linktest.Linear(0.5))).Confident)
	require.False(t, search(t, linktest.New(1, 100, 0, linktest.Linear(1e-4))).Proven(), "no move, so no proof")
}

func TestARowWhosePartnerIsNotInTheFileStaysOutOfTheRefit(t *testing.T) {
	f := linktest.New(2, 200, 0.1, linktest.Linear(1e-4))
	f.Y.Set(150, 0, f.Y.At(150, 0)+2e-3)
	found := search(t, f)
	require.True(t, found.Confident)
	require.Less(t, found.Estimate().Inference.Weights[150], 0.01)
	require.Greater(t, found.Estimate().Inference.Weights[5], 0.99)
}
