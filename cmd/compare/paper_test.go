package main

import (
	"bytes"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

const paperStudy = `
trials: 4
data: {n: 40, p: [2, 4], m: 6, h: 10, snr: [2, 8]}
estimators:
  - {name: onestep, label: 'ours, $\hat\Pi_1$'}
  - {name: altmin, label: '$\ell_2$ steps', params: {iterations: [1, 2]}}
  - {name: twostage, label: relaxation}
  - {name: naive, label: least squares}
  - {name: oracle-b, label: 'oracle with $B^\natural$'}
looks:
  'ours, $\hat\Pi_1$': {colour: '#123456', highlight: true}
figures:
  - {file: all.svg, against: snr}
tables:
  - {file: sweep.tex, by: snr, caption: 'Recovery of $\Pi$, in %', label: 'tab:sweep'}
`

// strokes lists the styles of an SVG's curves and swatches, in the order of drawing.
func strokes(t *testing.T, file string) []string {
	t.Helper()
	return regexp.MustCompile(`(stroke:#\w+;)?stroke-width:(1\.3|2\.34)[^"]*`).FindAllString(readFile(t, file), -1)
}

func TestFiguresAndTablesGoIntoAPaper(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "study.yaml", paperStudy)
	succeed := func(t *testing.T, line string) testkit.Result {
		t.Helper()
		result := compare(t, line)
		require.Zero(t, result.Status, result.Stderr)
		return result
	}
	succeed(t, "run study.yaml --out r")

	t.Run("a look does not depend on the figure", func(t *testing.T) {
		for _, name := range []string{"twostage", "naive", "oracle-b"} {
			succeed(t, "report r --against snr --figure one.svg --estimators "+name)
			require.Contains(t, strokes(t, "all.svg"), strokes(t, "one.svg")[0])
		}
	})
	t.Run("the author's line is on top", func(t *testing.T) {
		succeed(t, "report r --p 2 --figure bare.svg --legend none")
		lines := strokes(t, "bare.svg")
		require.Len(t, lines, 6)
		require.Equal(t, "stroke:#123456;stroke-width:2.34", lines[5])
		require.NotContains(t, readFile(t, "bare.svg"), "relaxation")
		require.NotContains(t, readFile(t, "all.svg"), "$")
	})
	t.Run("six estimators fit a column", func(t *testing.T) {
		for _, place := range []string{"below", "above", "top-left", "bottom-right"} {
			succeed(t, "report r --p 2 --figure small.png --size 3.3x2.4in --no-caption --legend "+place)
		}
		file := readFile(t, "small.png")
		_, err := png.Decode(bytes.NewReader([]byte(file)))
		require.NoError(t, err)
		require.Contains(t, file, "pHYs\x00\x00\x2e\x23", "11,811 dots a metre")
	})
	t.Run("a table has its caption, label, maths and notes", func(t *testing.T) {
		table := readFile(t, "sweep.tex")
		require.Contains(t, table, "\\caption{Recovery of $\\Pi$, in \\%}\n\\label{tab:sweep}\n")
		require.Contains(t, table, `ours, $\hat\Pi_1$ & `)
		require.Regexp(t, `\$\\ell_2\$ steps:iterations=1.* fits hit the iteration cap`, table)
		require.Contains(t, table, "n 40, m 6, h 10, seed 1")

		apart := succeed(t, "report r --format latex --label tab:cell --no-notes")
		require.Equal(t, []string{"tab:cell}", "tab:cell-2}", "tab:cell-3}", "tab:cell-4}"},
			regexp.MustCompile(`tab:\S+`).FindAllString(apart.Stdout, -1))
		require.NotContains(t, apart.Stdout, "iteration cap")
		require.Contains(t, apart.Stderr, "iteration cap")
	})
	t.Run("a ratio stands in for the parameter that varies", func(t *testing.T) {
		rows := succeed(t, "report r --snr 8 --by n/p --format csv").Rows(t)
		byP := succeed(t, "report r --snr 8 --by p --format csv").Rows(t)
		require.Len(t, rows, 6)
		for i, row := range rows {
			require.Equal(t, []string{byP[i]["p=2"], byP[i]["p=4"]}, []string{row["n/p=20"], row["n/p=10"]})
		}
	})
	t.Run("bad input", func(t *testing.T) {
		requireRefusal(t, compare(t, "report r --by n/q"), `"q"`)
		requireRefusal(t, compare(t, "report r --by n/design"), "no finite number")
		requireRefusal(t, compare(t, "report r --figure a.svg --legend left"), "place")
		requireRefusal(t, compare(t, "report r --figure a.svg --highlight relaxaton"), `"relaxation"`)
		requireRefusal(t, compare(t, "report r --figure a.svg --title $x^$"), "needs one symbol")
		requireRefusal(t, compare(t, "report r --label a}b"), "only letters")
		for _, c := range [][3]string{
			{`\ell_2`, `\foo`, `bad.yaml:6: label $\foo$ steps: \foo is not among`},
			{"'#123456'", "mauve", "bad.yaml:11: colour mauve"},
			{`  'ours, $\hat\Pi_1$':`, "  theirs:", `unknown label "theirs"`},
			{"sweep.tex", "sweep.doc", "end the name in .tex"},
		} {
			testkit.Write(t, ".", "bad.yaml", strings.Replace(paperStudy, c[0], c[1], 1))
			requireRefusal(t, compare(t, "run bad.yaml"), c[2])
		}
	})
}

func TestAFilesNameIsNoMaths(t *testing.T) {
	table := readFile(t, "../../examples/data/mislinked.csv")
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "a$_x$.csv", table)
	testkit.Write(t, ".", "study.yaml", `{trials: 2, data: {file: a$_x$.csv, x: 2-5, y: 6-8}, estimators: [{name: naive, label: '$_x$ fit'}]}`)
	result := compare(t, "run study.yaml --format latex")
	require.Contains(t, result.Stdout, `a\$\_x\$.csv`, result.Stderr)
	require.Contains(t, result.Stdout, `$_x$ fit &`)
}

func TestAClaimsIntervalOnAShareStaysWithinIt(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "study.yaml", `
trials: 10
data: {n: 200, p: 3, m: 2, h: 0, family: binomial}
estimators: [naive]
claims: [{estimator: naive, metric: coverage, at_least: 0.95}]`)
	result := compare(t, "check study.yaml")
	require.Regexp(t, `\d–100%`, result.Stdout, result.Stderr)
	require.NotRegexp(t, `-\d+\.\d%|1\d\d\.\d%`, result.Stdout)
}
