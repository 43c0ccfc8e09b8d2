package sheet

import (
	"strconv"
	"strings"
)

// readTexts reads the strings that cells refer to by number. Some writers link to them and save none.
func (b *workbook) readTexts(part string) error {
	if b.parts[partKey(part)] == nil {
		return nil
	}
	x, err := b.open(part)
	if err != nil {
		return err
	}
	b.texts = make([]string, 0, min(strings.Count(x.rest, "si"), maxSheetCells))
	for x.next(0) {
		if x.name != "si" {
			continue
		}
		if len(b.texts) == maxSheetCells {
			return errSheetTooFull
		}
		b.texts = append(b.texts, richText(x))
	}
	return x.err
}

// richText joins the runs of a string, without the phonetic guides that Japanese text carries.
func richText(x *scanner) string {
	depth := x.depth
	var runs joiner
	child := ""
	for x.next(depth) {
		if x.depth == depth+1 {
			child = x.name
		}
		if x.name == "t" && child != "rPh" {
			runs.add(x.text())
		}
	}
	return cleanText(runs.text)
}

// cleanText undoes the escapes, such as _x000D_, of characters that XML cannot hold.
func cleanText(text string) string {
	const escapeLength = len("_x000D_")
	if !strings.Contains(text, "_x") {
		return strings.TrimSpace(text)
	}
	var clean strings.Builder
	for text != "" {
		if len(text) >= escapeLength && text[:2] == "_x" && text[escapeLength-1] == '_' {
			code, err := strconv.ParseUint(text[2:escapeLength-1], 16, 16)
			if err == nil {
				clean.WriteRune(rune(code))
				text = text[escapeLength:]
				continue
			}
		}
		clean.WriteByte(text[0])
		text = text[1:]
	}
	return strings.TrimSpace(clean.String())
}
