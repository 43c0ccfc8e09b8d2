package progress_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/output/progress"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
)

func TestOffATerminalOnlyFirstFailuresAreShown(t *testing.T) {
	var out strings.Builder
	display := progress.New(&out)
	fail := func(label string, trial int) {
		detail := &plugin.Detail{Cause: plugin.CauseError, Message: "gave up"}
		display.Finished(plugin.Estimator{Label: label}, &record.Outcome{Trial: trial, Status: record.Failed, Detail: detail})
	}
	display.Planned(5)
	display.Finished(plugin.Estimator{Label: "a"}, &record.Outcome{})
	display.Finished(plugin.Estimator{Label: "a"}, nil)
	fail("a", 2)
	fail("a", 3)
	fail("b", 0)
	display.Clear()
	require.Equal(t, "a failed in trial 2 (error): gave up\nb failed in trial 0 (error): gave up\n", out.String())
	require.Equal(t, 4, display.Recorded)
}
