package study

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// grid reads "n=10,20|p=2".
func grid(text string) Grid {
	g := Grid{}
	for pair := range strings.SplitSeq(text, "|") {
		axis, values, _ := strings.Cut(pair, "=")
		g[axis] = setting.List("--"+axis, values)
	}
	return g
}

func cellNames(s *Study) (names []string) {
	for _, cell := range s.Cells {
		names = append(names, cell.String())
	}
	return names
}

func TestGrids(t *testing.T) {
	for text, want := range map[string][]string{
		"n=100,1e3|p=0.29n|h=n|snr=1e14": {"n 100, p 29, m 20, h 100, SNR 1e14", "n 1000, p 290, m 20, h 1000, SNR 1e14"},
		"h=125,0.25n,.251n|snr=2,2.0":    {"n 500, p 50, m 20, h 125, SNR 2"},
		"b=1e3;1000.0|snr=Inf":           {"n 500, p 2, m 1, h 125, SNR inf, b 1000; 1000"},
		"rho=0.3|noise_df=4|stable_rank=2|block=10|snr=1": {
			"n 500, p 50, m 20, h 125, SNR 1, design correlated, rho 0.3, b stable-rank, stable_rank 2, noise t, noise_df 4, block 10",
		},
		"design=gaussian,t|design_df=3,9|snr=1": {
			"n 500, p 50, m 20, h 125, SNR 1",
			"n 500, p 50, m 20, h 125, SNR 1, design t, design_df 3",
			"n 500, p 50, m 20, h 125, SNR 1, design t, design_df 9",
		},
	} {
		s, err := Spec{Grids: []Grid{grid(text)}}.Resolve()
		require.NoError(t, err)
		require.Equal(t, want, cellNames(s))
	}
}

func TestBadGenerators(t *testing.T) {
	for text, message := range map[string]string{
		"design=cauchy":           "use one of gaussian, rademacher, t, correlated",
		"design=gaussian|rho=0.2": "--rho 0.2: this applies only when design is correlated",
		"rho=1":                   "strictly between",
		"noise_df=2":              "above 2",
		"stable_rank=21":          "min(p, m) = 20",
		"b=1 2;3":                 "row 2 has 1 entries",
		"b=0 0":                   "norm of B",
		"b=1 2|p=3":               "these entries are 1×2, but p×m is 3×2",
		"b=gausian":               `"gausian" is not a number; use diagonal, gaussian`,
		"block=2":                 "exactly 125 of 500 rows cannot move within blocks of 2",
	} {
		_, err := Spec{Grids: []Grid{grid(text)}}.Resolve()
		require.ErrorContains(t, err, message)
	}
}
