package study

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/setting"
)

func requireSameCells(t *testing.T, want, got string) {
	t.Helper()
	_, plain, err := load(t, want, Grid{})
	require.NoError(t, err)
	spec, s, err := load(t, got, Grid{})
	require.NoError(t, err, got)
	require.Equal(t, plain.Cells, s.Cells, got)
	stored, err := Parse(spec.Path, []byte(spec.Text))
	require.NoError(t, err)
	require.Equal(t, spec, stored)
}

func TestFixedWordsTakeAnyCase(t *testing.T) {
	requireSameCells(t,
		"data: {design: [gaussian, t], design_df: 4, b: stable-rank, stable_rank: 2, noise: t, p: 0.1n,\n"+
			"  h: {from: 0.1n, to: 0.4n, points: 3, scale: log}, snr: inf}",
		"Data: {design: [GAUSSIAN, T], design_df: 4, B: Stable-Rank, stable_rank: 2, noise: T, p: 0.1N,\n"+
			"  h: {From: 0.1N, to: 0.4N, points: 3, scale: LOG}, SNR: INF}")

	_, s, err := load(t, "data: {rho: 0.2, snr: 1}", grid("design=CORRELATED|b=Gaussian"))
	require.NoError(t, err)
	require.Equal(t, []string{"n 500, p 50, m 20, h 125, SNR 1, design correlated, rho 0.2, b gaussian"}, cellNames(s))
	require.True(t, grid("design=Correlated|b=GAUSSIAN|noise=GAUSSIAN|p=0.1N").Selects(s.Cells[0]))
	require.False(t, grid("noise=T").Selects(s.Cells[0]))
}

func TestClaimsAndFiguresStoreTheUsualSpelling(t *testing.T) {
	spec, _, err := load(t, `estimators: [./a:N=1]
claims:
  - {estimator: A, metric: B_Error, rises_with: SNR, where: {design: GAUSSIAN}}
  - {estimator: A, metric: RECOVERY, no_worse_than: BASELINE, margin: 0.1}
figures: {file: A.svg, plot: Phase, metric: RECOVERY, against: [SNR, N], log: X, title: SNR}
`, Grid{})
	require.NoError(t, err)
	require.Equal(t, "snr", spec.Claims[0].Along.Text)
	require.Equal(t, "A", spec.Claims[0].Estimator.Text)
	require.Equal(t, data.Gaussian, spec.Claims[0].Where["design"][0].Text)
	require.Equal(t, Baseline, spec.Claims[1].Versus.Text)
	f := spec.Figures[0]
	got := []string{f.Plot.Text, f.Metric.Text, f.Against.Text, f.Log.Text, f.Title.Text}
	require.Equal(t, []string{"phase", "recovery", "snr,N", "x", "SNR"}, got)

	spec, _, err = load(t, `estimators: {name: naive, label: Baseline}
claims: {estimator: a, metric: recovery, no_worse_than: Baseline, margin: 0.1}`, Grid{})
	require.NoError(t, err)
	require.Equal(t, "Baseline", spec.Claims[0].Versus.Text, "a label keeps its meaning")
}

func TestYAMLNumbers(t *testing.T) {
	for text, want := range map[string]float64{
		"+.inf": math.Inf(1), ".Inf": math.Inf(1), "+.INF": math.Inf(1), "-.inf": math.Inf(-1),
		"0x1F": 31, "-0x10": -16, "0o17": 15, "0b101": 5, "010": 10, "1_000": 1000, "1_000.5": 1000.5,
		"+12": 12, ".5": 0.5, "5.": 5, "+1.5E+3": 1500,
	} {
		require.Equal(t, want, setting.Value{Text: text}.Float(), text)
	}
	for _, text := range []string{".nan", "0x", "0o8", "--0x1", "1:30", "inf.", "1e999", ""} {
		require.True(t, math.IsNaN(setting.Value{Text: text}.Float()), text)
	}
	requireSameCells(t,
		"data: {n: 1000, b: [[16, 1000]], h: {from: 8, to: 16, points: 2}, snr: inf}",
		"data: {n: 1_000, b: [[0x10, 1_000]], h: {from: 0o10, to: 0x10, points: 0b10}, snr: +.inf}")
}

func TestMerges(t *testing.T) {
	for merged, plain := range map[string]string{
		"[&a {n: 100, p: 2}, {<<: *a, p: 3}]":                      "[{n: 100, p: 2}, {n: 100, p: 3}]",
		"[&a {n: 100, p: 2}, {P: 3, <<: *a}]":                      "[{n: 100, p: 2}, {n: 100, p: 3}]",
		"{<<: [{n: 100}, {n: 200, p: 2}]}":                         "{n: 100, p: 2}",
		"{<<: [{<<: {p: 4, m: 1}, m: 2}, {p: 5, n: 100}]}":         "{n: 100, p: 4, m: 2}",
		"{<<: [], p: 2}":                                           "{p: 2}",
		"{snr: [&r {from: 1, to: 2, points: 2}, {<<: *r, to: 5}]}": "{snr: [1, 2, 5]}",
	} {
		requireSameCells(t, "data: "+plain, "data: "+merged)
	}
	spec, _, err := load(t, "estimators: [{name: a, params: &p {c: 1, d: 2}}, {name: b, params: {<<: *p, c: 3}}]", nil)
	require.NoError(t, err)
	require.Equal(t, "b:c=3:d=2", spec.Estimators[1].String())
}

func TestBadMergesAndRanges(t *testing.T) {
	for text, message := range map[string]string{
		"data: &a {<<: *a}":                 "1: this mapping merges itself",
		"data: &a {<<: [{}, {<<: *a}]}":     "1: this mapping merges itself",
		"data: {<<: 3}":                     "1: << takes a mapping or a list of mappings",
		"data: {<<: [[{n: 3}]]}":            "1: << takes a mapping or a list of mappings",
		"data:\n  <<: {n: 9}\n  <<: {p: 1}": `3: "<<" is already set on line 2`,
		"data:\n  <<: {trials: 9}":          `2: unknown key "trials"`,
		`data: {"<<": {n: 9}}`:              `1: unknown key "<<"`,
		"data: {snr: 1, SNR: 2}":            `1: "snr" is already set`,
		"data: {[n]: 1}":                    "1: a key must be a single word",

		"data: {snr: {from: 1e-99, to: 1e300, points: 3, scale: log}}": "1: the points of this range cannot",
	} {
		_, _, err := load(t, text, Grid{})
		require.ErrorContains(t, err, "study.yaml:"+message)
	}
}
