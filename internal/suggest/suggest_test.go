package suggest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/suggest"
)

func TestUnknownOffersOnlyACloseName(t *testing.T) {
	known := []string{"n", "seeds", "seed", "trials"}
	for name, want := range map[string]string{
		"trails": `did you mean "trials"?`,
		"SEED":   `did you mean "seed"?`,
		"tri":    "use one of n, seeds, seed, trials",
		"x":      "use one of n, seeds, seed, trials",
	} {
		require.EqualError(t, suggest.Unknown("key", name, known), `unknown key "`+name+`"; `+want)
	}
	require.ErrorContains(t, suggest.Unknown("key", "x", nil), "there are none")
}

func TestUnknownStaysShort(t *testing.T) {
	err := suggest.Unknown("key", strings.Repeat("σ", 10_000), slices.Repeat([]string{"a"}, 60))
	want := `unknown key "` + strings.Repeat("σ", 200) + `…"; use one of ` + strings.Repeat("a, ", 50) + "or 10 more"
	require.EqualError(t, err, want)
}

func TestJoin(t *testing.T) {
	for count, want := range []string{"", "a", "a and b", "a, b and c"} {
		require.Equal(t, want, suggest.Join([]string{"a", "b", "c"}[:count]))
	}
}
