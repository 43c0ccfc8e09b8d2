package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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
