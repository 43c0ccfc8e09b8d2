package synth

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

func TestEveryAcceptedHMovesExactlyWithinUnevenBlocks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	refused := 0
	for round := range 300 {
		n := 2 + rng.IntN(14)
		blocks, trusted := make([]int, n), make([]bool, n)
		for i := range n {
			blocks[i], trusted[i] = rng.IntN(1+n/2), rng.IntN(8) == 0
		}
		side := data.Side{"blocks": wire.Column(blocks), "trusted": wire.FlagColumn(trusted)}
		if round%30 == 0 { // Among so many pairs, a fresh choice seldom meets the one triple.
			n = 2001
			blocks = make([]int, n)
			for i := range n {
				blocks[i] = i % 1000
			}
			side = data.Side{"blocks": wire.Column(blocks)}
		}
		for _, h := range []int{0, 2, 3, 4, 5, n - 2, n - 1, n} {
			cell := data.PaperCell(n, 1, 1, h, 1)
			if h == 1 || h > n || side.CheckMoves(cell) != nil {
				refused++
				continue
			}
			perm := permutation(rng, cell, side)
			require.Equal(t, h, data.CountMoved(perm))
			require.Empty(t, side.Breach(perm))
			require.Equal(t, assign.Identity(n), slices.Sorted(slices.Values(perm)))
			require.Empty(t, side.Breach(permutation(rng, cell.With(data.Shuffle, data.Uniform), side)))
		}
	}
	require.Less(t, refused, 1500)
}

func TestTellingChangesNoDrawAndTrustedRowsAreNested(t *testing.T) {
	plain := data.PaperCell(40, 2, 2, 20, 5).With(data.Block, "8").With(data.Unmatched, "4")
	want := Draw(plain, 1, 0)
	require.True(t, want.HidesBlocks)
	fewer := make([]bool, 40)
	for _, count := range []int{1, 7, 14} {
		got := Draw(plain.With(data.Tell, "blocks").With(data.Trusted, strconv.Itoa(count)), 1, 0)
		require.True(t, mat.Equal(want.Y, got.Y))
		require.False(t, got.HidesBlocks)
		require.Empty(t, got.Breach(got.Permutation))
		for i, trusted := range got.Trusted() {
			require.True(t, trusted || !fewer[i])
			if trusted {
				require.Less(t, i, 36, "a dropped row is trusted last")
				count--
			}
		}
		require.Zero(t, count)
		fewer = got.Trusted()
	}
}
