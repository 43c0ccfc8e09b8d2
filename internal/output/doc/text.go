package doc

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

const (
	pageWidth = 100
	columnGap = "  "
)

func renderText(s Section) string {
	lines := indented(s.Title, "")
	if len(s.Header) > 0 {
		lines = append(lines, tableLines(s)...)
	}
	indent := ""
	if len(lines) > 0 {
		indent = "  "
	}
	for _, note := range s.Notes {
		lines = append(lines, indented(note.Text, indent)...)
		for _, line := range note.Verbatim {
			lines = append(lines, indent+"    "+Printable(line))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// tableLines puts a label that is too wide for the page on a line of its own.
func tableLines(s Section) []string {
	rows := s.cells(Printable)
	room := pageWidth
	for _, width := range columnWidths(rows)[1:] {
		room -= width + len(columnGap)
	}
	overlong := make([]string, len(rows))
	for i, row := range rows {
		if textWidth(row[0]) > room {
			overlong[i], row[0] = row[0], ""
		}
	}
	widths := columnWidths(rows)
	lines := groupLines(s, widths)
	for i, row := range rows {
		if i > 0 {
			lines = append(lines, indented(overlong[i], "")...)
		}
		line := strings.Join(s.aligned(row, widths), columnGap)
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// cells has the header and then the rows, escaped.
func (s Section) cells(escape func(string) string) (rows [][]string) {
	for _, row := range append([][]string{s.Header}, s.Rows...) {
		rows = append(rows, mapped(mapped(row, strings.TrimSpace), escape))
	}
	return rows
}

func columnWidths(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for column, text := range row {
			widths[column] = max(widths[column], textWidth(text))
		}
	}
	return widths
}

// aligned pads each cell to the width of its column.
func (s Section) aligned(row []string, widths []int) (cells []string) {
	for column, text := range row {
		padding := strings.Repeat(" ", widths[column]-textWidth(text))
		if column < s.TextColumns {
			cells = append(cells, text+padding)
		} else {
			cells = append(cells, padding+text)
		}
	}
	return cells
}

// textWidth counts a terminal's columns, whatever the locale.
func textWidth(text string) int { return twwidth.WidthWithOptions(text, twwidth.Options{}) }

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
		spare := max(0, width-textWidth(title))
		parts = append(parts, strings.Repeat(fill, spare/2)+title+strings.Repeat(fill, spare-spare/2))
	}
	return []string{strings.Join(parts, columnGap)}
}

// indented breaks text to fit the page, and indents the later lines further.
func indented(text, indent string) (lines []string) {
	width := func(r rune) float64 { return float64(textWidth(string(r))) }
	later := indent + "  "
	for text = Printable(text); text != ""; indent = later {
		end := lineEnd(text, float64(pageWidth-len(indent)), " ", width)
		lines = append(lines, indent+strings.TrimRight(text[:end], " "))
		text = text[end:]
	}
	return lines
}

// Wrap breaks text into at least one line. A line keeps the separator at which it was broken.
func Wrap(text string, room float64, separators string, width func(rune) float64) (lines []string) {
	for lines == nil || text != "" {
		end := lineEnd(text, room, separators, width)
		lines = append(lines, text[:end])
		text = text[end:]
	}
	return lines
}

// lineEnd is after the last separator that fits, or within a word if there is none. It is never
// before a space or a combining mark.
func lineEnd(text string, room float64, separators string, width func(rune) float64) int {
	afterSeparator := 0
	for at, r := range text {
		room -= width(r)
		if room < 0 && at > 0 && r != ' ' && !unicode.Is(unicode.Mn, r) {
			return cmp.Or(afterSeparator, at)
		}
		if strings.ContainsRune(separators, r) {
			afterSeparator = at + 1
		}
	}
	return len(text)
}
