package doc

import (
	"regexp"
	"slices"
	"strings"
)

var (
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$]")
	// blockSyntax would start a heading or a list at the head of a note.
	blockSyntax = regexp.MustCompile(`^(\d*)([#+.)-]+ )`)
)

func escapeMarkdown(text string) string {
	return blockSyntax.ReplaceAllString(markdownSyntax.ReplaceAllString(Printable(text), `\$0`), `$1\$2`)
}

func renderMarkdown(s Section) string {
	var parts []string
	if s.Title != "" {
		parts = append(parts, "**"+escapeMarkdown(s.Title)+"**\n")
	}
	if len(s.Header) > 0 {
		parts = append(parts, markdownTable(s))
	}
	var notes strings.Builder
	for _, note := range s.Notes {
		notes.WriteString("- " + escapeMarkdown(note.Text) + "\n")
		if len(note.Verbatim) > 0 {
			// An indented block, which nothing inside it can close.
			notes.WriteString("\n      " + strings.Join(mapped(note.Verbatim, Printable), "\n      ") + "\n\n")
		}
	}
	if notes.Len() > 0 {
		parts = append(parts, strings.TrimRight(notes.String(), "\n")+"\n")
	}
	return strings.Join(parts, "\n")
}

func markdownTable(s Section) string {
	s.Header = slices.Clone(s.Header)
	for column, group := range s.Groups { // Markdown has one row of headings.
		s.Header[column] = strings.TrimPrefix(group+": "+s.Header[column], ": ")
	}
	rows := s.cells(escapeMarkdown)
	widths := columnWidths(rows)
	var lines, rules []string
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(s.aligned(row, widths), " | ")+" |\n")
	}
	for column, width := range widths {
		if column < s.TextColumns {
			rules = append(rules, ":"+strings.Repeat("-", width+1))
		} else {
			rules = append(rules, strings.Repeat("-", width+1)+":")
		}
	}
	lines = slices.Insert(lines, 1, "|"+strings.Join(rules, "|")+"|\n")
	return strings.Join(lines, "")
}
