package doc

import (
	"slices"
	"strings"
)

// outputLines is how much of a failed plugin's output a table shows.
const outputLines = 10

// Excerpt is the start of a Go panic in a plugin's output, or else its end.
func Excerpt(output string) []string {
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic: ") })
	if start < 0 {
		start = max(0, len(lines)-outputLines)
	}
	return mapped(lines[start:min(len(lines), start+outputLines)], func(line string) string {
		// The end of a line of a trace has the file and the line number.
		runes := []rune(Printable(line))
		for textWidth(string(runes)) > pageWidth-6 {
			runes = runes[max(1, len(runes)-pageWidth):]
			runes[0] = '…'
		}
		return string(runes)
	})
}
