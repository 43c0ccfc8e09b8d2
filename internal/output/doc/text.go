package doc

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

const (
	pageWidth = 100
	columnGap = "  "
)

func renderText(s Section) (string, error) {
	lines := wrap(s.Title, "", "  ")
	if len(s.Header) > 0 {
		table, err := tableLines(s)
		if err != nil {
			return "", err
		}
		lines = append(lines, table...)
	}
	indent := ""
	if len(lines) > 0 {
		indent = "  "
	}
	for _, note := range s.Notes {
		lines = append(lines, wrap(note.Text, indent, indent+"  ")...)
		for _, line := range note.Verbatim {
			lines = append(lines, indent+"    "+Printable(line))
		}
	}
	return strings.Join(lines, "\n") + "\n", nil
}

// tableLines puts a label that is too wide for the page on a line of its own.
func tableLines(s Section) ([]string, error) {
	rows := make([][]string, len(s.Rows))
	for i, row := range s.Rows {
		rows[i] = mapped(row, Printable)
	}
	room := pageWidth
	widths := make([]int, len(s.Header))
	for column := 1; column < len(s.Header); column++ {
		widths[column] = twwidth.Width(s.Header[column])
		for _, row := range rows {
			widths[column] = max(widths[column], twwidth.Width(row[column]))
		}
		room -= widths[column] + len(columnGap)
	}
	header := slices.Clone(s.Header)
	overlong := map[int]string{}
	if twwidth.Width(header[0]) > room {
		header[0] = ""
	}
	for i, row := range rows {
		if twwidth.Width(row[0]) > room {
			overlong[i], row[0] = row[0], ""
		}
		widths[0] = max(widths[0], twwidth.Width(header[0]), twwidth.Width(row[0]))
	}

	var text strings.Builder
	table := newTable(&text, s,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: columnGap, Overwrite: true}),
	)
	if err := fillTable(table, header, rows); err != nil {
		return nil, err
	}
	lines := groupLines(s, widths)
	for i, line := range strings.Split(strings.TrimRight(text.String(), "\n"), "\n") {
		lines = append(append(lines, wrap(overlong[i-1], "", "  ")...), strings.TrimRight(line, " "))
	}
	return lines, nil
}

// groupLines centres each group's title in a rule over its columns.
func groupLines(s Section, widths []int) []string {
	if s.Groups == nil {
		return nil
	}
	var parts []string
	for _, g := range s.groups() {
		width := (g.Columns - 1) * len(columnGap)
		title := " " + Printable(g.Title) + " "
		fill := "-"
		for _, own := range widths[g.First:][:g.Columns] {
			width += own
		}
		if g.Title == "" {
			title, fill = "", " "
		}
		spare := max(0, width-twwidth.Width(title))
		parts = append(parts, strings.Repeat(fill, spare/2)+title+strings.Repeat(fill, spare-spare/2))
	}
	return []string{strings.Join(parts, columnGap)}
}

func newTable(out *strings.Builder, s Section, options ...tablewriter.Option) *tablewriter.Table {
	alignment := make(tw.Alignment, len(s.Header))
	for column := range alignment {
		alignment[column] = tw.AlignRight
		if column < s.TextColumns {
			alignment[column] = tw.AlignLeft
		}
	}
	return tablewriter.NewTable(out, append(options,
		tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithEastAsian(tw.Off),
	)...)
}

func fillTable(table *tablewriter.Table, header []string, rows [][]string) error {
	table.Header(header)
	if err := table.Bulk(rows); err != nil {
		return err
	}
	return table.Render()
}

// wrap breaks text at spaces to fit the page, and within a word only if it must.
func wrap(text, first, later string) (lines []string) {
	for rest, indent := []rune(Printable(text)), first; len(rest) > 0; indent = later {
		end := 0
		width := len(indent)
		space := 0
		for ; end < len(rest); end++ {
			if rest[end] == ' ' {
				space = end
			}
			width += twwidth.Width(string(rest[end]))
			if width > pageWidth {
				break
			}
		}
		next := end
		if end < len(rest) && space > 0 {
			end, next = space, space+1
		}
		lines = append(lines, indent+string(rest[:end]))
		rest = rest[next:]
	}
	return lines
}
