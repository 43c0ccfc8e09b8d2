package figure

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNoTwoOfTwelveLinesShareAColourOrAMarker(t *testing.T) {
	var builtins, labels []string
	for k := range 20 {
		builtins = append(builtins, fmt.Sprint("builtin", k))
		labels = append(labels, builtins[k], fmt.Sprint("./mine.py:k=", k))
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		rng.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
		seen := map[any]bool{}
		for _, own := range assignLooks(builtins, nil, labels[:12]) {
			seen[own.colour], seen[own.marker] = true, true
		}
		require.Len(t, seen, 24)

		clear(seen)
		for _, own := range assignLooks(builtins, nil, labels[:maxLines]) {
			seen[[2]int{own.dash, own.marker}] = true
		}
		require.Len(t, seen, maxLines, "more lines still differ in greyscale")

		clear(seen)
		for _, own := range assignLooks(builtins, nil, labels[:3]) {
			for level := range 4 {
				variant := own.variant(level, 4, false)
				seen[[2]any{variant.colour, variant.marker}] = true
			}
		}
		require.Len(t, seen, 12)
	}
}
