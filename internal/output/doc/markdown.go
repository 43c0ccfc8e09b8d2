package doc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
)

var (
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$]")
	// blockSyntax would start a heading or a list at the head of a note.
	blockSyntax = regexp.MustCompile(`^(\d*)([#+.)-]+ )`)
)

func escapeMarkdown(text string) string {
	return blockSyntax.ReplaceAllString(markdownSyntax.ReplaceAllString(Printable(text), `\$0`), `$1\$2`)
}

func renderMarkdown(s Section) (string, error) {
	var parts []string
	if s.Title != "" {
		parts = append(parts, "**"+escapeMarkdown(s.Title)+"**\n")
	}
	if len(s.Header) > 0 {
		rows := make([][]string, len(s.Rows))
		for i, row := range s.Rows {
			rows[i] = mapped(row, escapeMarkdown)
		}
		header := slices.Clone(s.Header)
		for column, group := range s.Groups { // Markdown has one row of headings
			header[column] = strings.TrimPrefix(group+": "+header[column], ": ")
		}
		var text strings.Builder
		table := newTable(&text, s, tablewriter.WithRenderer(renderer.NewMarkdown()))
		if err := fillTable(table, mapped(header, escapeMarkdown), rows); err != nil {
			return "", err
		}
		parts = append(parts, text.String())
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
	return strings.Join(parts, "\n"), nil
}
