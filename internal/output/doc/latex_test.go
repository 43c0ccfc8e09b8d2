package doc

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

// typeset compiles the document with nothing but booktabs, and returns the text that is
// on the paper. The largest of the standard sizes leaves the least room.
func typeset(t *testing.T, d Document) string {
	t.Helper()
	testkit.Need(t, "pdflatex", "pdflatex", "--version")
	testkit.Need(t, "LaTeX's booktabs", "kpsewhich", "booktabs.sty")
	testkit.Need(t, "pdftotext", "pdftotext", "-v")
	var source strings.Builder
	source.WriteString("\\documentclass[12pt]{article}\\usepackage{booktabs}\\pagestyle{empty}\\begin{document}\n")
	require.NoError(t, d.Write(&source, Latex))
	source.WriteString("\\end{document}\n")
	dir := t.TempDir()
	file := testkit.Write(t, dir, "doc.tex", source.String())
	result := testkit.Start(t, "pdflatex", "-interaction=batchmode", "-output-directory", dir, file).Result()
	log, err := os.ReadFile(filepath.Join(dir, "doc.log"))
	require.NoError(t, err)
	faults := regexp.MustCompile(`(?m)^(! |Missing character|LaTeX Warning: Float too large).*`)
	require.Empty(t, faults.FindAllString(string(log), 20))
	require.Zero(t, result.Status, result.Stderr)
	return testkit.Start(t, "pdftotext", "-layout", filepath.Join(dir, "doc.pdf"), "-").Result().Stdout
}

// numberedTable has a different word in each cell.
func numberedTable(name string, rows, columns int) Section {
	s := Section{Title: name, TextColumns: 1}
	for column := range columns {
		s.Header = append(s.Header, fmt.Sprint("head", column))
	}
	for row := range rows {
		var cells []string
		for column := range columns {
			cells = append(cells, fmt.Sprintf("%s.%d.%dz", name, row, column))
		}
		s.Rows = append(s.Rows, cells)
	}
	return s
}

func TestLatexShowsEveryCell(t *testing.T) {
	grouped := numberedTable("g", 50, 20)
	for column := range grouped.Header {
		grouped.Groups = append(grouped.Groups, fmt.Sprint("group", column/3))
	}
	d := Document{numberedTable("long", 91, 4), numberedTable("wide", 3, 30), grouped}
	for i := range 200 {
		d = append(d, numberedTable(fmt.Sprint("t", i), 5, 2))
	}
	text := typeset(t, d)
	for _, s := range d {
		for _, row := range s.Rows {
			for _, cell := range row {
				require.True(t, strings.Contains(text, cell), cell)
			}
		}
	}
	require.Contains(t, text, "long (part 3 of 3)")
}

func TestLatexShowsLongText(t *testing.T) {
	s := numberedTable("a", 30, 4)
	s.Title = strings.Repeat("Q", 2000)
	s.Header[1] = strings.Repeat("K", 1000)
	s.Rows[0][0] = strings.Repeat("W", 3000)
	s.Notes = []Note{{Text: strings.Repeat("Z", 5000)}, {Text: strings.Repeat("Yes ", 60_000)}}
	text := typeset(t, Document{s, {Notes: []Note{{Text: strings.Repeat("J", 500)}}}})
	for letter, count := range map[string]int{"Q": 2000, "K": 1000, "W": 3000, "Z": 5000, "Y": 60_000, "J": 500} {
		require.GreaterOrEqual(t, strings.Count(text, letter), count, letter)
	}
	require.Contains(t, text, "a.0.3z")
	require.Contains(t, text, "a.29.3z")
}

func TestLatexSetsOrNamesEveryCharacter(t *testing.T) {
	s := Section{Title: "CO₂ in m² 中 é ą β̂", Header: []string{"name"}, TextColumns: 1}
	for _, name := range []string{"(first)", "CO₂", "x⁻¹", "αςΩ", "中文", "😀", "%\u20d7", "a---b"} {
		s.Rows = append(s.Rows, []string{name})
	}
	var all strings.Builder
	spans := [][2]rune{{0x20, 0x52f}, {0xe3f, 0xe3f}, {0x1d00, 0x2c7f}, {0x3000, 0x300f}, {0xfb00, 0xfb06}}
	for _, span := range spans {
		for r := span[0]; r <= span[1]; r++ {
			if unicode.IsGraphic(r) || unicode.Is(unicode.Cf, r) {
				all.WriteString(string(r) + " ")
			}
		}
	}
	s.Notes = []Note{{Text: all.String()}}
	text := strings.Join(strings.Fields(typeset(t, Document{s})), "")
	for _, want := range []string{"CO2", "x−1", "ας", "[U+4E2D][U+6587]", "[U+1F600]", "%[U+20D7]", "a---b"} {
		require.True(t, strings.Contains(text, want), want)
	}
}

func TestLatexLeavesOtherScriptsToUnicodeEngines(t *testing.T) {
	source := renderLatex(Section{Header: []string{"температура воздуха", "中文"}})
	require.Regexp(t, `(?s)^\\ifdefined\\Umathchar.*температура воздуха & 中文 .*\\else % pdfLaTeX`, source)
}

func TestLatexKnowsAllOfGreek(t *testing.T) {
	for r := 'Α'; r <= 'ώ'; r++ {
		require.Equal(t, unicode.IsLetter(r), isKnownToLatex(r), "%c", r)
	}
}
