package doc

import (
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unshuffle/unshuffle/internal/suggest"
)

// Output formats.
const (
	Table    = "table"
	Markdown = "markdown"
	Latex    = "latex"
	CSV      = "csv"
	JSON     = "json"
)

// Formats lists them all.
var Formats = []string{Table, Markdown, Latex, CSV, JSON}

// CheckFormat returns an error unless format is one of those allowed.
func CheckFormat(format string, allowed []string) error {
	if slices.Contains(allowed, format) {
		return nil
	}
	return suggest.Unknown("--format", format, allowed)
}

// TextField stops a spreadsheet from running text as a formula.
func TextField(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

// FieldText undoes TextField.
func FieldText(field string) string {
	if text := strings.TrimPrefix(field, "'"); TextField(text) == field {
		return text
	}
	return field
}

// NumberOrText is TextField, except that a negative number stays one.
func NumberOrText(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	return TextField(text)
}

// WriteJSON writes value indented.
func WriteJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Float is a number that JSON gives as null when it is not finite.
type Float float64

// MarshalJSON implements json.Marshaler.
func (f Float) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}
