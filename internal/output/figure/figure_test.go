package figure_test

import (
	"strings"
	"testing"
	"unique"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/record"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func given(text string) setting.Value { return setting.Value{Text: text, Origin: "option"} }

// recovered is four trials, of which some recover the permutation.
func recovered(cell data.Cell, successes int) record.Series {
	identity := plugin.Identity{Name: "mine", Params: "{}"}
	s := record.Series{Source: record.Source{Cell: cell}, Estimator: plugin.Estimator{Identity: identity, Label: "mine"}}
	for trial := range 4 {
		o := record.Outcome{Trial: trial, Values: firstValues(0), Machine: unique.Make(record.Machine{})}
		if trial < successes {
			o.Values.Set(metric.Recovery, 1)
		}
		s.Outcomes = append(s.Outcomes, o)
	}
	return s
}

func TestAShareOfNIsOneCurve(t *testing.T) {
	report := summary.Summarize([]record.Series{
		recovered(data.PaperCell(200, 20, 2, 4, 3), 2),
		recovered(data.PaperCell(50, 5, 2, 4, 3), 1),
		recovered(data.PaperCell(1000, 100, 2, 4, 3), 4),
	}, summary.Options{})
	spec, err := figure.NewSpec(study.Figure{File: given("a.svg"), Against: given("n")}, metric.Table)
	require.NoError(t, err)
	f, err := figure.New(spec, report, nil)
	require.NoError(t, err)
	require.Contains(t, f.Caption, "p 0.1n")

	var out strings.Builder
	require.NoError(t, f.WriteData(&out))
	var points []string
	for _, row := range testkit.ParseCSV(t, out.String()) {
		require.Empty(t, row["panel"])
		points = append(points, row["n"]+": "+row["estimate"])
	}
	require.ElementsMatch(t, []string{"50: 0.25", "200: 0.5", "1000: 1"}, points)

	spec.Metric = metric.BError.Name
	_, err = figure.New(spec, report, nil)
	require.ErrorContains(t, err, "nothing to draw")
}
