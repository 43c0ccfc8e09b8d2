package main

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/framework/assign"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/pipe"
	"github.com/unshuffle/unshuffle/internal/plugin"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

// extendedMain is compare with one more axis, metric and column role. Each is an entry and its own logic.
func extendedMain() {
	data.Axes = append(data.Axes, &data.Axis{
		Name: "noise_gain", Help: "a factor on the noise", Type: data.Number, Default: "1", Shapes: data.DrawNoise,
		Apply: func(noise *mat.Dense, c data.Cell, _ *rand.Rand) { noise.Scale(c.Number("noise_gain"), noise) },
	})
	metric.Table = append(metric.Table, &metric.Metric{
		Name: "half_right", Heading: "half right", Title: "trials with half the rows right",
		Summary: metric.Share, HigherIsBetter: true, High: 1, Percent: 1, Reveals: plugin.Permutation,
		Score: func(f metric.Fit) float64 { return 1 - math.Round(metric.WrongRows.Score(f)) },
	})
	data.Roles = append(data.Roles, &data.Role{
		Name: "slope", Help: "the `column` that gives the answer away", Holds: data.Numbers, Gaps: data.Dropped,
	})
	builtins = append(builtins, serving(catalog.Builtin{Name: "knowing"}, knowing{}))
	main()
}

// knowing answers with the mean of the new role if it is told that, and otherwise as oracle-b does.
type knowing struct{}

func (knowing) Describe(params framework.Params) (framework.Info, error) {
	from := framework.Parameter{Name: "from", Default: "b"}
	return framework.Info{
		Name: "knowing", Revision: "1", Parameters: []framework.Parameter{from},
		Needs: framework.Needs{B: params.Text(from) == "b"}, Uses: []string{"slope"},
	}, nil
}

func (knowing) Fit(ctx context.Context, p framework.Problem, _ framework.Params) (framework.Estimate, error) {
	if p.Truth.B == nil {
		return framework.Estimate{Coefficients: mat.NewDense(1, 1, []float64{stat.Mean(p.Numbers("slope"), nil)})}, nil
	}
	perm, err := assign.MatchFitted(ctx, p.Y, p.X, p.Truth.B)
	return framework.Estimate{Permutation: perm}, err
}

func (p *project) extended(line string) testkit.Result {
	return p.shell("exec compare-extended " + line).Result()
}

const extendedStudy = `
trials: 50
workers: 1
data: {n: [20, 30], p: 3, m: 3, h: 0.5n, snr: 1000, noise_gain: [1, 100]}
estimators: [knowing, oracle-b]
claims:
  - {estimator: knowing, metric: half_right, where: {noise_gain: 1}, at_least: 0.8}
  - {estimator: knowing, metric: half_right, falls_with: noise_gain}
  - {estimator: knowing, metric: wrong_rows, where: {noise_gain: 100}, rises_with: n}
figures: [{file: f.svg, metric: half_right, against: noise_gain}]`

func estimates(t *testing.T, result testkit.Result, label, name string) (found []string) {
	t.Helper()
	for _, row := range result.Rows(t) {
		if row["estimator"] == label && row["metric"] == name {
			found = append(found, row["estimate"])
		}
	}
	require.NotEmpty(t, found)
	return found
}

func TestAnAxisAndAMetricAreOneEntryEach(t *testing.T) {
	t.Parallel()
	p := newProject(t, "s.yaml", extendedStudy)
	require.Regexp(t, `(?s)Data:.*--noise-gain list +a factor on the noise \(default 1\).*Your own file:`, p.extended("--help").Stdout)

	run := p.extended("run s.yaml --out r --format csv")
	require.Equal(t, []string{"1", "0", "1", "0"}, estimates(t, run, "knowing", "half_right"))
	require.Equal(t, estimates(t, run, "oracle-b", "wrong_rows"), estimates(t, run, "knowing", "wrong_rows"))
	require.Equal(t, []string{"b", "1"}, []string{run.Rows(t)[0]["told"], run.Rows(t)[0]["noise_gain"]})
	require.Regexp(t, `(?s)trials with half the rows right.*noise_gain|noise_gain.*trials with half the rows right`, readFile(t, p.path("f.svg")))
	require.Equal(t, "100", testkit.ParseCSV(t, readFile(t, p.path("f.csv")))[1]["noise_gain"])

	table := p.extended("report r --noise-gain 100 --n 20 --versus oracle-b").Stdout
	require.Regexp(t, `(?s)^n 20, .* noise_gain 100 .*half right.*\nknowing\s+B .*\nknowing +half_right`, table)
	require.Contains(t, p.extended("report r --format json").Stdout, `"noise_gain": 100`)
	require.Contains(t, p.extended("replay r --estimator knowing --noise-gain 100 --n 20 --trial 3").Stdout, "the replay agrees")
	check := p.extended("check s.yaml --out r --trials 400")
	require.Zero(t, check.Status, check.Stdout+check.Stderr)
	require.Contains(t, check.Stdout, "noise_gain 1→100")
	requireRefusal(t, p.extended("--noise-gain many"), "--noise-gain many: use a finite number")

	// At its default the axis is no part of a key, so a binary without it shares those records.
	plain := "--n 20 --p 3 --m 3 --h 10 --snr 1000 --estimators oracle-b --trials 50 --out r"
	require.Contains(t, p.compare(plain).Stderr, "r: 0 new records")

	// That binary keeps the names that it does not know, and takes no record for a plain one.
	unknown := p.compare("report r --n 20 --format csv")
	require.Equal(t, []string{"1", "0"}, estimates(t, unknown, "knowing", "half_right"))
	require.Regexp(t, `(?s)noise_gain 100 .*half_right.*\nknowing\s+B`, p.compare("report r --n 20").Stdout)
	require.Subset(t, p.compare("report r --records").Rows(t)[0], map[string]string{"noise_gain": "", "half_right": "1"})
	for line := range strings.Lines(readFile(t, recordFiles(p.path("r"))[0])) {
		require.Equal(t, strings.Contains(line, "noise_gain"), strings.HasPrefix(line, `{"format":2,`), line)
	}
}

const slopes = "x,y,s\n1,2,5\n2,1,NA\n3,7,6\n4,3,10\n"

func TestAColumnRoleIsOneEntry(t *testing.T) {
	t.Parallel()
	p := newProject(t, "d.csv", slopes)
	require.Regexp(t, `(?s)Your own file:.*--slope column +the column that gives the answer away.*Running:`, p.extended("fit --help").Stdout)

	const fit = "fit d.csv --x x --y y --raw --slope s --estimators knowing:from=slope,onestep"
	result := p.extended(fit + " --format csv")
	require.Equal(t, "7", result.Rows(t)[0]["estimate"])
	require.Contains(t, result.Stderr, "dropped 1 of 4 rows for a missing value (1 in s)")
	require.Contains(t, result.Stderr, "onestep: it makes no use of --slope")
	requireRefusal(t, p.extended("fit d.csv --x x --y y --slope s,x"), "--slope takes one column")

	client := newClient(t, "compare-extended")
	require.Contains(t, client.ask("roles").Texts("names"), "slope")
	fitted := client.ask("fit", column("X", 1, 2, 3, 4), column("Y", 2, 1, 7, 3), column("slope", 5, math.NaN(), 6, 10),
		column("row_numbers", 0, 1, 2, 3), pipe.TextField("x_names", "x"), pipe.TextField("y_names", "y"),
		pipe.TextField("option.estimators", "knowing:from=slope"), pipe.TextField("option.raw", "true"))
	require.Equal(t, []float64{7}, valuesOf(t, fitted, "estimates"))
}

func TestLongAScriptAsksForANewRoleByNamingItWithoutADefault(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	p := newProject(t, "d.csv", slopes,
		"asks.py", "def fit(X, Y, slope):\n    return {'coefficients': [0 if slope is None else slope.mean()]}",
		"asks.R", "fit <- function(X, Y, slope) list(coefficients = mean(slope))",
		"own.py", "def fit(X, Y, slope=None):\n    return {'coefficients': [slope is None]}")
	var found []string
	for _, row := range p.extended("fit d.csv --x x --y y --raw --slope s --format csv --estimators ./asks.py,./asks.R,./own.py").Rows(t) {
		found = append(found, row["estimate"])
	}
	require.Equal(t, []string{"7", "7", "1"}, found)
}
