package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func TestRoundingNeverShowsPerfection(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 1: "100%", 0.5: "50.0%", 0.9996: "99.96%", 0.00004: "0.004%", -0.0002: "-0.02%"} {
		require.Equal(t, want, MetricValue(metric.Recovery, share))
	}
}

func TestNumbers(t *testing.T) {
	for v, want := range map[float64]string{0: "0", 0.23749: "0.237", 9.9996: "10.0", 13012.3: "13012", 2e-16: "2.0e-16", -1.5: "-1.50"} {
		require.Equal(t, want, doc.Number(v))
	}
	require.Equal(t, "250 µs", doc.Duration(0.00025))
	require.Equal(t, "61.0 s", doc.Duration(61))
}

func TestLabelsStayText(t *testing.T) {
	const label = "=a|b*_<i>&\x1b[2J"
	r := summary.Summarize([]record.Series{{
		Source:    record.Source{Cell: data.PaperCell(9, 2, 1, 0, 1)},
		Estimator: plugin.Estimator{Label: label, Identity: plugin.Identity{Params: "{}"}},
		Missing:   1,
	}}, summary.Options{})
	render := func(format string) string {
		var out, remarks strings.Builder
		require.NoError(t, Summary(r).Write(&out, &remarks, format))
		return out.String()
	}
	require.Contains(t, render(doc.Markdown), `| =a\|b\*\_\<i\>\& \[2J |`)
	require.Contains(t, render(doc.Table), "=a|b*_<i>& [2J ")
	require.Equal(t, "'"+label, testkit.ParseCSV(t, render(doc.CSV))[0]["estimator"])
	require.Contains(t, render(doc.JSON), `"=a|b*_<i>&\u001b[2J"`)
}

func sweepOf(m *metric.Metric, entries ...summary.Row) string {
	s := Sweep{Metric: m, AxisTitle: "SNR", Rows: []SweepRow{{Label: "mine"}}}
	for i := range entries {
		s.Values = append(s.Values, fmt.Sprint(i+1))
		s.Rows[0].Entries = append(s.Rows[0].Entries, &entries[i])
	}
	var out strings.Builder
	_ = s.layout().Write(&out, doc.Table)
	return out.String()
}

func TestASweepBoundsItsIntervalsInAUnitThatMeansSomething(t *testing.T) {
	m := metric.Unknown("found")
	entry := func(estimate, low, high float64) summary.Row {
		interval := stats.Interval{Estimate: estimate, Low: low, High: high}
		return summary.Row{Values: map[string]summary.Value{m.Name: {Kind: summary.Measured, Interval: interval}}}
	}
	require.Contains(t, sweepOf(m, entry(2, 1.5, 2.2), entry(0, 0, 0)), "within 25.0% of")
	require.Contains(t, sweepOf(m, entry(0.001, 0, 0.409), entry(0.5, 0.4, 0.6)), "within ±0.408 of")
	require.Contains(t, sweepOf(m, entry(0, 0, 0.3), entry(0.5, 0.4, 0.6)), "within ±0.300 of")
}

func TestASweepSaysWhereEachNoteApplies(t *testing.T) {
	table := sweepOf(metric.Recovery,
		summary.Row{Notes: []string{"everywhere", "warned in 9 of 20 trials: $1 is slow"}},
		summary.Row{Notes: []string{"everywhere", "warned in 10 of 20 trials: $1 is slow"}},
		summary.Row{Notes: []string{"everywhere", "warned in 2 of 20 trials: another"}})
	require.Contains(t, table, "mine: everywhere\n")
	require.Contains(t, table, "mine at SNR 1, 2: warned in 9–10 of 20 trials: $1 is slow\n")
	require.Contains(t, table, "mine at SNR 3: warned in 2 of 20 trials: another\n")
}
