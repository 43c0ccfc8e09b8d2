package pluginreport_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/pluginreport"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/conformance"
	"github.com/unshuffle/unshuffle/internal/plugin/host"
	"github.com/unshuffle/unshuffle/internal/runner"
)

func TestFindingsGiveASharedReasonOnce(t *testing.T) {
	section := pluginreport.Findings("mine", []conformance.Finding{
		{Check: "a", Verdict: conformance.Passed},
		{Check: "b", Verdict: conformance.Failed, Reason: "crashed", Failure: &host.Failure{}},
		{Check: "c", Verdict: conformance.Failed, Reason: "crashed", Failure: &host.Failure{}},
	}, func(f conformance.Finding) string { return "replay " + f.Check })
	require.Equal(t, [][]string{{"a", "ok"}, {"b", "FAILED"}, {"c", "FAILED"}}, section.Rows)
	require.Equal(t, []doc.Note{{Text: "b: crashed", Verbatim: []string{"replay b"}}}, section.Notes)
}

func TestForecastSaysWhichKindOfBoundItIs(t *testing.T) {
	forecast := runner.Forecast{Seconds: 90.4, Cells: 3, Piloted: 2, Estimators: []runner.EstimatorForecast{
		{Estimator: plugin.Estimator{Label: "mine"}, ToDo: 7, Stored: 5, Seconds: 1.234},
	}}
	closing := func(adaptive bool) string { return pluginreport.Forecast(forecast, 2, adaptive)[1].Notes[0].Text }
	require.Equal(t, [][]string{{"mine", "7", "5", "1.23s"}}, pluginreport.Forecast(forecast, 2, false)[0].Rows)
	require.Contains(t, closing(false), "2 workers: about 1m30s, from a pilot of 2 of 3 cells")
	require.Contains(t, closing(true), "at most about 1m30s")
	forecast.Estimators[0].Failure = &plugin.Detail{Cause: plugin.CauseTimeout}
	require.Contains(t, closing(true), "likely over 1m30s")
}
