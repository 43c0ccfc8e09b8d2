package sheet

import (
	"regexp"
	"strings"
)

var (
	// formatLiteral is text in a format that stands for no part of a date: quoted, escaped or a colour.
	formatLiteral = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
	elapsedTime   = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

// numberFormat is what matters of a cell's style.
type numberFormat struct {
	isGeneral bool
	// isDate is false for a time of day and for a duration, which have no epoch.
	isDate bool
}

func (b *workbook) format(style int32) numberFormat {
	format, known := b.formats[style]
	if known {
		return format
	}
	definition, err := b.file.GetStyle(int(style))
	switch {
	case err != nil:
		format.isGeneral = true
	case definition.CustomNumFmt != nil:
		format.isDate = isDateCode(*definition.CustomNumFmt)
	default:
		format = numberFormat{isGeneral: definition.NumFmt == 0, isDate: isBuiltInDate(definition.NumFmt)}
	}
	b.formats[style] = format
	return format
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
