package setting

import (
	"math"
	"strconv"
	"strings"
)

// ParseNumber reads a number as Go or YAML spells it. Leading zeros do not make it
// octal, as in YAML 1.2.
func ParseNumber(text string) (number float64, ok bool) {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number, true
	}
	switch strings.ToLower(text) {
	case ".inf", "+.inf":
		return math.Inf(1), true
	case "-.inf":
		return math.Inf(-1), true
	}
	whole, err := strconv.ParseInt(text, 0, 64) // Only those with 0x, 0o or 0b are left.
	return float64(whole), err == nil
}

// FormatNumber writes v in full, as people type it: 2.5, 1e14, inf.
func FormatNumber(v float64) string {
	if math.IsInf(v, 1) {
		return "inf"
	}
	return exponentStyle.Replace(strconv.FormatFloat(v, 'g', -1, 64))
}

var exponentStyle = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// PlainNumber respells a number that only YAML would read, such as .inf or 0x10, so
// that any language can. Other text is unchanged.
func PlainNumber(text string) string {
	_, err := strconv.ParseFloat(text, 64)
	number, ok := ParseNumber(text)
	switch {
	case err == nil || !ok:
		return text
	case math.IsInf(number, 1):
		return "inf"
	case math.IsInf(number, -1):
		return "-inf"
	}
	whole, _ := strconv.ParseInt(text, 0, 64) // A float could round it.
	return strconv.FormatInt(whole, 10)
}
