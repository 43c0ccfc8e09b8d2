package study

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func load(t *testing.T, text string, flags Grid) (Spec, *Study, error) {
	t.Helper()
	spec, err := Load(testkit.Write(t, t.TempDir(), "study.yaml", text))
	if err != nil {
		return spec, nil, err
	}
	s, err := spec.Override(Spec{Grids: []Grid{flags}}).Resolve()
	return spec, s, err
}

const sample = `# A comment
seed: 7
trials: 40
data:
  - {n: &n 100, p: 0.1n, snr: [{from: 1, to: 100, points: 5, scale: log}, .inf]}
  - {n: *n, p: 5, h: {from: 0n, to: 0.3n, points: 2}, snr: 1e14, rho: 0.2}
  - n: {from: 10, to: 20, points: 4}
    b: [[1, 2], [3, 4]]
    snr: 1
estimators:
  - twostage:c=4:sigma=known
  - {name: ./mine, label: ours, params: {a: [1, 2], b: x, c: {from: 0, to: 1, points: 2}}}
`

func TestStudyFile(t *testing.T) {
	spec, s, err := load(t, sample, Grid{})
	require.NoError(t, err)
	require.Equal(t, uint64(7), s.Seed)
	require.Equal(t, 40, s.Trials)
	require.Equal(t, []string{
		"n 100, p 10, m 20, h 25, SNR 1", "n 100, p 10, m 20, h 25, SNR 3.16228", "n 100, p 10, m 20, h 25, SNR 10",
		"n 100, p 10, m 20, h 25, SNR 31.6228", "n 100, p 10, m 20, h 25, SNR 100", "n 100, p 10, m 20, h 25, SNR inf",
		"n 100, p 5, m 20, h 0, SNR 1e14, design correlated, rho 0.2", "n 100, p 5, m 20, h 30, SNR 1e14, design correlated, rho 0.2",
		"n 10, p 2, m 2, h 2, SNR 1, b 1 2; 3 4", "n 13, p 2, m 2, h 3, SNR 1, b 1 2; 3 4",
		"n 17, p 2, m 2, h 4, SNR 1, b 1 2; 3 4", "n 20, p 2, m 2, h 5, SNR 1, b 1 2; 3 4",
	}, cellNames(s))
	require.Len(t, spec.Estimators, 5)
	require.Equal(t, "twostage:c=4:sigma=known", spec.Estimators[0].String())
	require.Equal(t, "./mine:a=2:b=x:c=0", spec.Estimators[3].String())
	require.Equal(t, "ours:a=2:c=0", spec.Estimators[3].Label)
}

func TestFlagsOverrideEveryGrid(t *testing.T) {
	_, s, err := load(t, "data: [{n: 100, rho: 0.2}, {n: 200}]", grid("snr=9|design=gaussian"))
	require.NoError(t, err)
	require.Equal(t, []string{"n 100, p 50, m 20, h 25, SNR 9", "n 200, p 50, m 20, h 50, SNR 9"}, cellNames(s))
}

func TestAFileSavedOnWindowsIsTheSame(t *testing.T) {
	_, want, _ := load(t, sample, Grid{})
	_, got, err := load(t, "\uFEFF"+strings.ReplaceAll(sample, "\n", "\r\n"), Grid{})
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestErrorsGiveFileAndLine(t *testing.T) {
	for text, message := range map[string]string{
		"seed: 1\ntrails: 3":                                   `2: unknown key "trails"; did you mean "trials"?`,
		"seed: 1\nseed: 2":                                     `2: "seed" is already set on line 1`,
		"seed: 1\ntrials:":                                     "2: trials has no value",
		"seed: [1, 2]":                                         "1: seed takes a single value",
		"data:\n  n: 50\n  p: 2\n  h: [2,\n    1]":             "5: h 1: one row cannot move alone",
		"data:\n  snr: 2,5":                                    "2: snr 2,5: write a list in brackets",
		"data:\n  snr: []":                                     "2: snr is an empty list",
		"data: {n:50}":                                         `1: unknown key "n:50"`,
		"data:\n  snr: {from: 1, to: 3}":                       "2: a range needs from, to and points",
		"data:\n  h: {from: 0.1n, to: 3, points: 2}":           "2: to 3: use finite numbers at both ends, or shares",
		"data: {snr: {from: 0, to: 3, points: 2, scale: log}}": "1: from 0: a log scale needs",
		"data:\n\tn: 5":                                        "2: not valid YAML",
		"estimators:\n  - twostage: {c: 1}":                    `2: unknown key "twostage"`,
		"estimators: onestep, altmin":                          "1: estimators onestep, altmin: write a list",
		"seed: 1\n---\nseed: 2":                                "2: a second document",
		"# nothing":                                            "1: the study is empty",
		"- a":                                                  "1: a study must be a mapping",
	} {
		_, _, err := load(t, text, Grid{})
		require.ErrorContains(t, err, "study.yaml:"+message)
	}
	_, _, err := load(t, strings.Repeat("#", 2<<20), Grid{})
	require.ErrorContains(t, err, "at most 1 MiB")
}

func TestSelects(t *testing.T) {
	cell := data.PaperCell(200, 20, 5, 50, 1e14)
	for text, want := range map[string]bool{"p=0.1n|snr=3,100000000000000": true, "h=0.25n|block=0|b=diagonal": true, "p=0.2n": false, "rho=0": false, "n=x": false} {
		require.Equal(t, want, grid(text).Selects(cell), text)
	}
}
