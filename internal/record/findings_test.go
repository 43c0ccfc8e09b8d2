package record_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/record"
)

func TestFindingsMayDifferOnlyByRounding(t *testing.T) {
	stored := record.Findings{"large": 1000, "noise": 1e-16, "own": 1, record.FoundDraw: 10}
	require.Empty(t, stored.Differences(record.Findings{"large": 1000.0005, "noise": 5e-16, record.FoundDraw: 10 + 1e-10}))
	changed := record.Findings{"large": 1000.002, "noise": 1e-8, record.FoundDraw: 10 + 1e-8}
	require.Equal(t, []string{record.FoundDraw, "large", "noise"}, stored.Differences(changed))
}
