package doc

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"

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

// Output is one result in each of its forms. A form is made only when it is wanted.
type Output struct {
	Document func() Document
	JSON     func() any
	Frame    func() *Frame
	// Notes are what the frame has no room for. By default they are the document's.
	Notes func() Document
	// Captions apply to the forms for people.
	Captions Captions
}

// Write writes one form to out. The notes that go with CSV go to remarks.
func (o Output) Write(out, remarks io.Writer, format string) error {
	switch {
	case format == JSON && o.JSON == nil, format == CSV && o.Frame == nil:
		return errors.New("this output is for people, and has no " + format + "; use a table or markdown")
	case format == JSON:
		return WriteJSON(out, o.JSON())
	case format == CSV:
		return errors.Join(o.Frame().WriteCSV(out), o.WriteNotes(remarks))
	default:
		return o.Captions.write(out, remarks, o.Document(), format)
	}
}

// WriteNotes writes what goes with the frame.
func (o Output) WriteNotes(out io.Writer) error {
	if o.Notes != nil {
		return o.Notes().Write(out, Table)
	}
	return o.Document().NotesOnly().Write(out, Table)
}
