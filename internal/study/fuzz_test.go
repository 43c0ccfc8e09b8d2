package study

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/plugin/catalog"
	"github.com/unshuffle/unshuffle/internal/setting"
)

func FuzzStudy(f *testing.F) {
	for _, text := range []string{
		sample,
		"data: [&a {n: 0x20, p: 2, design: T, snr: +.inf}, {<<: [*a, {h: 0.5N}], block: 4}]",
		"data: &a {<<: *a}",
		"data: {rho: {from: -0.5, to: 0.5, points: 3}, stable_rank: 2, noise_df: 3, b: stable-rank}",
		"claims: [{estimator: a, metric: recovery, where: {snr: 2, b: [[1]]}, at_least: 0.5}]",
		"claims: [{estimator: a, metric: b_error, rises_with: snr}]",
		"claims: {estimator: a, metric: seconds, no_worse_than: baseline, margin: 1}",
		"figures: [{file: a.svg, against: [snr, m], log: x}]\ntimeout: 3s\nprecision: 0.1\npython: a/b",
		"\xff\xfes\x00e\x00e\x00d\x00:\x00 \x002\x00",
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		spec, err := Parse("study.yaml", text)
		if err != nil {
			require.Contains(t, err.Error(), "study.yaml")
			return
		}
		again, err := Parse("study.yaml", []byte(spec.Text))
		require.NoError(t, err, "the stored text must parse")
		require.Equal(t, spec, again)

		spec.Grids = slices.DeleteFunc(spec.Grids, func(g Grid) bool { return g["file"] != nil })
		s, err := spec.Override(Spec{Grids: []Grid{{}}}).Resolve()
		if err != nil {
			return
		}
		require.LessOrEqual(t, len(s.Cells), MaxCells)
		for _, cell := range s.Cells[:min(len(s.Cells), 10)] {
			requireSelfDescribing(t, cell)
			for _, c := range s.Claims {
				c.Where.Selects(cell)
			}
		}
	})
}

// requireSelfDescribing checks that a cell's own values select it, and make it again.
func requireSelfDescribing(t *testing.T, cell data.Cell) {
	own := Grid{}
	for _, axis := range data.Names(nil) {
		if text := cell.Text(axis); text != "" {
			own[axis] = []setting.Value{{Text: text, Origin: "own"}}
		}
	}
	require.True(t, own.Selects(cell), "%v", cell)
	s, err := Spec{Grids: []Grid{own}}.Resolve()
	require.NoError(t, err)
	require.Equal(t, []data.Cell{cell}, s.Cells)
}

func FuzzEntries(f *testing.F) {
	for _, text := range []string{"1 0; 0 1", "1e3;-0", "1 2;3", ";", "nan 1", "inf", "0x1p-2 1_0", "1e-320 1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		b, err := data.ParseEntries(text)
		if err != nil {
			return
		}
		require.Equal(t, strings.Count(text, ";")+1, b.RawMatrix().Rows)
		again, err := data.ParseEntries(data.FormatEntries(b))
		require.NoError(t, err)
		require.True(t, mat.Equal(b, again), "%q", text)
	})
}

func FuzzEstimator(f *testing.F) {
	for _, text := range []string{"twostage:c=4:sigma=known", "./a:b.py#x:é=1:2", ":a=", "a:=1", "a:b=0x10:c=-.inf"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec := catalog.Parse(text)
		require.Equal(t, text, spec.String())
		require.Empty(t, catalog.Parse(spec.Plugin).Params)
		for _, p := range spec.Params {
			require.NotEmpty(t, p.Name)
			number, ok := setting.ParseNumber(p.Value)
			if ok && !math.IsNaN(number) {
				plain, err := strconv.ParseFloat(setting.PlainNumber(p.Value), 64)
				require.NoError(t, err)
				require.Equal(t, number, plain)
			}
		}
	})
}
