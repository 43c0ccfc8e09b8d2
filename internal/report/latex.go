package report

import (
	"fmt"
	"strings"
)

// latexFlush starts a new page once a dozen floats are waiting. LaTeX stops at 52, and
// sets none of them while no text comes between. It avoids @ and #, so that it works
// wherever a table is pasted.
const latexFlush = `% Set the waiting tables before LaTeX runs out of room for them.
{\count255=0 \expandafter\def\csname @elt\endcsname{\advance\count255 1 \csname @gobble\endcsname}%
\csname @deferlist\endcsname\ifnum\count255>11 \aftergroup\clearpage\fi}%
`

// renderLatex needs only the booktabs package. A float cannot break, so a table that is
// larger than a page becomes several.
func renderLatex(s Section) (string, error) {
	var notes []string
	for _, note := range s.Notes {
		notes = append(notes, note.Text)
	}
	if len(s.Header) == 0 {
		return latexParagraphs(notes, ""), nil
	}
	table := newLatexTable(s)
	notes = append(notes, table.clipped...)
	pieces := table.pieces()
	var inside []string
	if pieces[len(pieces)-1].height+paragraphLines(notes) <= latexPageLines {
		inside = notes
		notes = nil
	}
	var out strings.Builder
	for i, piece := range pieces {
		caption := latexProse(table.title)
		if len(pieces) > 1 {
			caption += fmt.Sprintf(" (part %d of %d)", i+1, len(pieces))
		}
		fmt.Fprintf(&out, "\\begin{table}[!htbp]\n\\centering%s\\setlength{\\tabcolsep}{3pt}\n", table.size)
		fmt.Fprintf(&out, "\\caption{%s}\n", caption)
		table.writeTabular(&out, piece)
		if i == len(pieces)-1 && inside != nil {
			out.WriteString("\\par\\smallskip\\raggedright\n" + latexNotes(inside))
		}
		out.WriteString("\\end{table}\n" + latexFlush)
	}
	if notes != nil {
		// Without the new page, they would come before the table that they are about.
		out.WriteString("\\clearpage\n" + latexParagraphs(notes, table.size))
	}
	return out.String(), nil
}

func (t latexTable) writeTabular(out *strings.Builder, piece latexPiece) {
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
		writeLatexGroups(out, Section{Groups: picked(t.Groups, piece.columns)}.groups())
	}
	for _, line := range latexLines(t.header, piece.columns) {
		writeLatexLine(out, mapped(line, escapeLatex))
	}
	out.WriteString("\\midrule\n")
	for _, line := range piece.lines {
		fields := mapped(line.fields, escapeLatex)
		for i, column := range piece.columns {
			if fields[i] != "" && t.Best[Entry{line.row, t.Header[column]}] {
				fields[i] = `\textbf{` + fields[i] + "}"
			}
		}
		writeLatexLine(out, fields)
	}
	out.WriteString("\\bottomrule\n\\end{tabular}\n")
}

func writeLatexGroups(out *strings.Builder, groups []group) {
	var titles []string
	var rules strings.Builder
	for _, g := range groups {
		titles = append(titles, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, g.Columns, escapeLatex(g.Title)))
		if g.Title != "" {
			fmt.Fprintf(&rules, `\cmidrule(lr){%d-%d}`, g.First+1, g.First+g.Columns)
		}
	}
	writeLatexLine(out, titles)
	out.WriteString(rules.String() + "\n")
}

func writeLatexLine(out *strings.Builder, fields []string) {
	line := strings.Join(fields, " & ")
	if strings.HasPrefix(strings.TrimSpace(line), "(") {
		line = "{}" + line // The rule before it could take the bracket for its own.
	}
	out.WriteString(line + ` \\` + "\n")
}

func latexParagraphs(notes []string, size string) string {
	if notes == nil {
		return ""
	}
	return "{" + size + "\\raggedright\n" + latexNotes(notes) + "}\n"
}

func latexNotes(notes []string) string {
	// TeX holds a paragraph in memory, which is fixed.
	const paragraphWidth = 5000
	var out strings.Builder
	for _, note := range notes {
		for _, paragraph := range wrapLatex(note, paragraphWidth) {
			out.WriteString(latexProse(paragraph) + "\\par\n")
		}
	}
	return out.String()
}

// latexProse escapes text that TeX will break into lines, and lets it break a long word.
func latexProse(text string) string {
	const (
		wordWidth = 30
		// sourceBytes is far below the 200,000 that TeX can read as one line.
		sourceBytes = 2000
	)
	var out strings.Builder
	lineStart := 0
	for i, word := range strings.Fields(Printable(text)) {
		if i > 0 {
			out.WriteString(" ")
		}
		for k, part := range wrapLatex(word, wordWidth) {
			if k > 0 {
				out.WriteString(`\hfil\penalty0\hfilneg{}`)
			}
			if out.Len()-lineStart > sourceBytes {
				out.WriteString("%\n")
				lineStart = out.Len()
			}
			out.WriteString(escapeLatex(part))
		}
	}
	return out.String()
}
