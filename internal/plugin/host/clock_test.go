package host

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestALongGapBetweenBeatsIsAPause(t *testing.T) {
	suspended := clock{lastBeat: wallTime().Add(-time.Hour)}
	total := suspended.beat()
	require.Zero(t, total.awake)
	require.GreaterOrEqual(t, total.paused, time.Hour)

	setBack := clock{lastBeat: wallTime().Add(time.Hour)}
	require.Zero(t, setBack.beat())
}

func TestAPauseOfOverATwentiethSpoilsATime(t *testing.T) {
	require.False(t, span{awake: 19 * time.Second, paused: time.Second}.spoilsTiming())
	require.True(t, span{awake: 18 * time.Second, paused: time.Second}.spoilsTiming())
}
