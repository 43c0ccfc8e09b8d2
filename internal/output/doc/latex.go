package doc

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/unshuffle/unshuffle/internal/output/tex"
)

// latexFlush starts a new page once a dozen floats are waiting. LaTeX stops at 52, and
// sets none of them while no text comes between. It avoids @ and #, so that it works
// wherever a table is pasted.
const latexFlush = `% Set the waiting tables before LaTeX runs out of room for them.
{\count255=0 \expandafter\def\csname @elt\endcsname{\advance\count255 1 \csname @gobble\endcsname}%
\csname @deferlist\endcsname\ifnum\count255>11 \aftergroup\clearpage\fi}%
`

// latexEngine is a kind of TeX, with the formulas that it is to set. The kinds differ in the characters that they have.
type latexEngine struct {
	// native is XeLaTeX or LuaLaTeX, which alone define \Umathchar. The other kind is pdfLaTeX.
	native bool
	maths  *tex.Maths
}

// renderLatex needs only the booktabs package. A character's code is far wider than the
// character, so a section that needs any is laid out for each engine.
func renderLatex(s Section) string {
	s = s.marked()
	native := latexEngine{native: true, maths: s.maths}.render(s)
	coded := latexEngine{maths: s.maths}.render(s)
	if native == coded {
		return native
	}
	return "\\ifdefined\\Umathchar % XeLaTeX and LuaLaTeX\n" + native + "\\else % pdfLaTeX\n" + coded + "\\fi\n"
}

// render makes several floats of a table that is larger than a page, since a float cannot break.
func (e latexEngine) render(s Section) string {
	var notes []string
	for _, note := range s.Notes {
		notes = append(notes, note.Text)
	}
	if len(s.Header) == 0 {
		if s.Title != "" { // Without a table there is no caption to hold it.
			notes = append([]string{s.Title}, notes...)
		}
		if notes == nil {
			return ""
		}
		return "{\\raggedright\n" + e.notes(e.paragraphs(notes)) + "}\n"
	}
	table := e.newTable(s)
	pieces := table.pieces()
	paragraphs := e.paragraphs(append(notes, table.clipped...))
	var out strings.Builder
	for i, piece := range pieces {
		caption := e.prose(table.title)
		if len(pieces) > 1 {
			caption += fmt.Sprintf(" (part %d of %d)", i+1, len(pieces))
		}
		body := "\\caption{" + caption + "}\n"
		if i == 0 && s.label != "" {
			body += "\\label{" + s.label + "}\n"
		}
		body += table.tabular(piece)
		if i == len(pieces)-1 {
			count := e.fitting(paragraphs, latexPageLines-piece.height)
			body += e.notesBelow(paragraphs[:count])
			paragraphs = paragraphs[count:]
		}
		out.WriteString(table.float(body))
	}
	// As plain text, the other notes could come before the table that they are about.
	for len(paragraphs) > 0 {
		count := max(1, e.fitting(paragraphs, latexPageLines))
		out.WriteString(table.float(e.notesBelow(paragraphs[:count])))
		paragraphs = paragraphs[count:]
	}
	return out.String()
}

// float spans both columns of a two-column page if one is too narrow. On other pages that changes nothing.
func (t latexTable) float(body string) string {
	kind := "table"
	if floats.Sum(t.widths) > t.pageWidth*latexColumnWidth/latexPageWidth {
		kind = "table*"
	}
	return "\\begin{" + kind + "}[!htbp]\n\\centering" + t.size +
		"\\setlength{\\tabcolsep}{3pt}\\setlength{\\belowcaptionskip}{4pt}\n" +
		body + "\\end{" + kind + "}\n" + latexFlush
}

func (t latexTable) tabular(piece latexPiece) string {
	out := &strings.Builder{}
	var alignment strings.Builder
	for _, column := range piece.columns {
		if column < t.TextColumns {
			alignment.WriteString("l")
		} else {
			alignment.WriteString("r")
		}
	}
	fmt.Fprintf(out, "\\begin{tabular}{%s}\n\\toprule\n", alignment.String())
	if t.Groups != nil {
		t.writeGroups(out, Section{Groups: picked(t.Groups, piece.columns)}.groups())
	}
	for _, line := range latexLines(t.header, piece.columns) {
		writeLatexLine(out, mapped(line, t.escape))
	}
	out.WriteString("\\midrule\n")
	for _, line := range piece.lines {
		fields := mapped(line.fields, t.escape)
		for i, column := range piece.columns {
			if fields[i] != "" && t.Best[Entry{line.row, column}] {
				fields[i] = `\textbf{` + fields[i] + "}"
			}
		}
		writeLatexLine(out, fields)
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
	return out.String()
}

func (e latexEngine) writeGroups(out *strings.Builder, groups []group) {
	var titles []string
	var rules strings.Builder
	for _, g := range groups {
		titles = append(titles, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, g.Columns, e.escape(g.Title)))
		if g.Title != "" {
			fmt.Fprintf(&rules, `\cmidrule(lr){%d-%d}`, g.First+1, g.First+g.Columns)
		}
	}
	writeLatexLine(out, titles)
	out.WriteString(rules.String() + "\n")
}

func writeLatexLine(out *strings.Builder, fields []string) {
	out.WriteString(strings.Join(fields, " & ") + ` \\` + "\n")
}

func (e latexEngine) notesBelow(paragraphs []string) string {
	if len(paragraphs) == 0 {
		return ""
	}
	return "\\par\\smallskip\\raggedright\n" + e.notes(paragraphs)
}

func (e latexEngine) notes(paragraphs []string) string {
	var out strings.Builder
	for _, paragraph := range paragraphs {
		out.WriteString(e.prose(paragraph) + "\\par\n")
	}
	return out.String()
}

// prose escapes text that TeX will break into lines, and lets it break a long word.
func (e latexEngine) prose(text string) string {
	var words []string
	for word := range strings.SplitSeq(Printable(text), " ") {
		parts := mapped(e.wrap(word, latexWordWidth), e.escape)
		words = append(words, strings.Join(parts, `\hfil\penalty0\hfilneg{}`))
	}
	return strings.Join(words, " ")
}
