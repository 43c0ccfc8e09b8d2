package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

// maxFormatBytes allows for the 255 characters that Excel does.
const maxFormatBytes = 1024

var (
	// formatLiteral is text in a format that stands for no part of a date: quoted, escaped or a colour.
	formatLiteral = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
	elapsedTime   = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

// numberFormat is either built in, or has a code such as 0.00.
type numberFormat struct {
	id   int
	code string
	// isDate is false for a time of day and for a duration, which have no epoch.
	isDate bool
}

func (b *workbook) format(style int32) numberFormat {
	if style < 0 || int(style) >= len(b.formats) {
		return numberFormat{}
	}
	return b.formats[style]
}

func (b *workbook) readFormats(part string) error {
	if b.parts[partKey(part)] == nil {
		return nil
	}
	x, err := b.open(part)
	if err != nil {
		return err
	}
	custom := map[int]numberFormat{}
	defined := 0
	for x.next(0) {
		if x.name != "xf" && x.name != "numFmt" {
			continue
		}
		id, _ := strconv.Atoi(x.attribute("numFmtId"))
		switch {
		case len(b.formats) > maxStyles:
			return errTooManyStyles
		case defined > maxCustomFormats:
			return errTooManyFormats
		case x.section == "cellXfs":
			b.formats = append(b.formats, numberFormat{id: id, isDate: isBuiltInDate(id)})
		case x.section == "numFmts":
			defined++
			code := x.attribute("formatCode")
			code = code[:min(len(code), maxFormatBytes)]
			custom[id] = numberFormat{code: code, isDate: isDateCode(code)}
		}
	}
	for style, format := range b.formats {
		if own, ok := custom[format.id]; ok {
			b.formats[style] = own
		}
	}
	return x.err
}

// isBuiltInDate follows ECMA-376 part 1, 18.8.30. The IDs from 27 on are East Asian and Thai.
func isBuiltInDate(id int) bool {
	within := func(first, last int) bool { return first <= id && id <= last }
	return within(14, 17) || id == 22 || within(27, 31) || within(34, 36) || within(50, 58) ||
		within(71, 74) || id == 77 || id == 81
}

func isDateCode(code string) bool {
	code = strings.ToLower(code)
	if elapsedTime.MatchString(code) {
		return false
	}
	code = formatLiteral.ReplaceAllString(code, "")
	// Beside hours or seconds, an m means minutes.
	return strings.ContainsAny(code, "yd") || strings.Contains(code, "m") && !strings.ContainsAny(code, "hs")
}
