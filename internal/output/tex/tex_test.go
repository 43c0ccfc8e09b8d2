package tex

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot/vg"

	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/testkit"
)

func written(text string) setting.Value { return setting.Value{Text: text, Origin: "--title"} }

func TestOnlyTheAuthorsTextsAreMaths(t *testing.T) {
	m := Read(written(`$\ell_1$ fit`), written(`cost in $`), written(`\$5 for $x$`))
	marked := []rune(m.Mark(`$\ell_1$ fit on a$\ell_1$.csv`))
	formula, ok := m.Formula(marked[0])
	require.True(t, ok)
	require.Equal(t, `\ell_1`, formula.Source)
	require.Equal(t, ` fit on a$\ell_1$.csv`, string(marked[1:]))
	require.Equal(t, "cost in $", m.Mark("cost in $"))
	require.Regexp(t, `^\$5 for .$`, m.Mark(`\$5 for $x$`))
	require.Equal(t, "\uFFFD", m.Mark(string(marked[0])), "a file cannot bring a mark of its own")
}

func TestBadMathsNamesItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		`$\foo$`: `\foo is not among`, `$x^$`: "^ needs one symbol", `$x_1_2$`: "two _", `${x$`: "lacks a closing }",
		`$x}$`: "closes nothing", `$\ell_1 fit`: "not closed", `$$x$$`: "nothing between", `$5%$`: `write \%`,
		`$α$`: "use a TeX command", `$\mathcal{x}$`: "only capital", `$\left(x$`: `closing \right`,
		`$\text{a_b}$`: "plain words", `$\sqrt[3]{x}$`: "no [index]", `$\frac{1}$`: `\frac needs`,
		"$" + strings.Repeat("{", 600) + "$": "at most 500",
	} {
		require.ErrorContains(t, Check(written(text)), cause, text)
		require.Error(t, Read(written(text)).Check("by "+text))
		require.NoError(t, Read(written(text)).Check("another text"))
	}
}

func TestScriptsAreRaisedLoweredAndStacked(t *testing.T) {
	box := func(source string) Box {
		b, err := typeset(source)
		require.NoError(t, err)
		return b
	}
	require.Greater(t, box("x^2").ink().Max.Y, box("x2").ink().Max.Y)
	require.Less(t, box("x_2").ink().Min.Y, vg.Length(-0.1))
	require.InDelta(t, float64(box("x^2").Width), float64(box("x_2^2").Width), 0.01)
	require.Greater(t, box("a-b").Width, box("-ab").Width)
}

// TestLatexSetsWhateverWeAccept tries every command, and every short run of the tokens that have rules.
func TestLatexSetsWhateverWeAccept(t *testing.T) {
	testkit.Need(t, "pdflatex", "pdflatex", "--version")
	sources := slices.Concat(slices.Collect(maps.Keys(symbols)), slices.Collect(maps.Keys(spaces)), functions)
	for name := range accents {
		sources = append(sources, name+"{x}")
	}
	for name, letters := range alphabets {
		sources = append(sources, name+`{ABCDEFGHIJKLMNOPQRSTUVWXYZ}`)
		if !letters.capitalsOnly {
			sources = append(sources, name+`{abcdefghijklmnopqrstuvwxyz019\alpha\varphi\Omega}`)
		}
	}
	for _, source := range sources {
		_, err := typeset(source)
		require.NoError(t, err, source)
	}
	for symbol := range symbols {
		for _, source := range []string{"x^" + symbol, `\sqrt` + symbol, `\hat` + symbol, `\left` + symbol + ` x\right.`} {
			if _, err := typeset(source); err == nil {
				sources = append(sources, source)
			}
		}
	}
	tokens := strings.Fields(`x ^ _ ' {x} ( \hat \frac \sqrt \mathbf \text \left \right \, \sum \dots \log`)
	runs := []string{""}
	for range 3 {
		var longer []string
		for _, run := range runs {
			for _, token := range tokens {
				longer = append(longer, run+token+" ")
				if _, err := typeset(run + token); err == nil {
					sources = append(sources, run+token)
				}
			}
		}
		runs = longer
	}
	dir := t.TempDir()
	file := testkit.Write(t, dir, "all.tex", `\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}`+
		"\n\\setbox0\\hbox{$"+strings.Join(sources, "$}\n\\setbox0\\hbox{$")+"$}\nend\\end{document}\n")
	result := testkit.Start(t, "pdflatex", "-interaction=batchmode", "-output-directory", dir, file).Result()
	log, err := os.ReadFile(filepath.Join(dir, "all.log"))
	require.NoError(t, err)
	require.Empty(t, regexp.MustCompile(`(?m)^l\.\d+ .*\n.*`).FindAllString(string(log), 12))
	require.Zero(t, result.Status)
}
