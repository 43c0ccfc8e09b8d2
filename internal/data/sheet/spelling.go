package sheet

import (
	"strconv"
	"strings"
)

// form is the set of decimal marks under which a cell is a number.
type form uint8

const (
	word   form = 0
	point  form = 1
	comma  form = 2
	either      = point | comma
)

var (
	plainSigns = strings.NewReplacer("−", "-", "\u00a0", " ", "\u202f", " ", "’", "'")
	// ungroup leaves what strconv reads.
	ungroup = map[form]*strings.Replacer{
		point: strings.NewReplacer(",", "", " ", "", "'", ""),
		comma: strings.NewReplacer(".", "", ",", ".", " ", "", "'", ""),
	}
)

func isNumber(cell string) bool { return spelling(cell) != word }

func spelling(cell string) (f form) {
	if len(cell) > maxNumberBytes {
		return word
	}
	cell = trimSign(withPlainSigns(cell))
	if isUnsigned(cell, ".", ", '") {
		f |= point
	}
	if isUnsigned(cell, ",", ". '") {
		f |= comma
	}
	return f
}

// isUnsigned reports whether the text is digits, perhaps in groups of three, then perhaps a fraction
// and an exponent.
func isUnsigned(text, decimalMark, groupMarks string) bool {
	digits, rest := cutDigits(text)
	if digits >= 1 && digits <= 3 && text[0] != '0' {
		for rest != "" && strings.IndexByte(groupMarks, rest[0]) >= 0 {
			digits, rest = cutDigits(rest[1:])
			if digits != 3 {
				return false
			}
		}
	}
	decimals := 0
	if fraction, ok := strings.CutPrefix(rest, decimalMark); ok {
		decimals, rest = cutDigits(fraction)
	}
	if digits+decimals == 0 {
		return false
	}
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		digits, rest = cutDigits(trimSign(rest[1:]))
		return digits > 0 && rest == ""
	}
	return rest == ""
}

func cutDigits(text string) (digits int, rest string) {
	for digits < len(text) && '0' <= text[digits] && text[digits] <= '9' {
		digits++
	}
	return digits, text[digits:]
}

func trimSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// withPlainSigns spares ASCII, which is nearly every cell, the cost of a Replacer.
func withPlainSigns(cell string) string {
	for i := range len(cell) {
		if cell[i] > '~' {
			return plainSigns.Replace(cell)
		}
	}
	return cell
}

// parseNumber reads a cell that is a number under the mark.
func parseNumber(cell string, mark form) (float64, error) {
	return strconv.ParseFloat(ungroup[mark].Replace(withPlainSigns(cell)), 64)
}
