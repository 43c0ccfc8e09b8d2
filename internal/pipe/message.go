// Package pipe is the format of the messages that pass to and from Python, R and Octave: to the
// drivers of scripts, and from the client packages. A [Message] is a list of named arrays. Start at [Read].
package pipe

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// Kind is how the other language presents a field's values.
type Kind int32

// The kinds.
const (
	Text Kind = iota
	Float
	Whole
	Flag
)

// Field is a named array. On the pipe it is its name, kind, rank, dimensions and
// values. Sizes are int32, numbers are row-major float64 whatever their kind, and
// each text follows its length; all are little-endian. Base R has no JSON.
type Field struct {
	Name    string
	Kind    Kind
	Dims    []int // none for a single value
	Texts   []string
	Numbers []byte
}

// Message is a count of fields, then the fields.
type Message []Field

// TextField is one text.
func TextField(name, text string) Field { return Field{Name: name, Texts: []string{text}} }

// NumberField takes its values row by row.
func NumberField(name string, k Kind, dims []int, values ...float64) Field {
	numbers, _ := binary.Append(nil, binary.LittleEndian, values) // floats always encode
	return Field{Name: name, Kind: k, Dims: dims, Numbers: numbers}
}

// FlagField is one truth value.
func FlagField(name string, on bool) Field {
	return NumberField(name, Flag, nil, map[bool]float64{true: 1}[on])
}

// Values decodes the numbers.
func (f Field) Values() []float64 {
	values := make([]float64, len(f.Numbers)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(f.Numbers[8*i:]))
	}
	return values
}

// Find returns the first field of this name.
func (m Message) Find(name string) (Field, bool) {
	for _, f := range m {
		if f.Name == name {
			return f, true
		}
	}
	return Field{}, false
}

// Texts is nil if there is no such field.
func (m Message) Texts(name string) []string {
	f, _ := m.Find(name)
	return f.Texts
}

// Text is the first of Texts, or "".
func (m Message) Text(name string) string {
	if texts := m.Texts(name); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// Write leaves its error in w, for Flush to return.
func (m Message) Write(w *bufio.Writer) {
	size := func(n int) { _, _ = w.Write(binary.LittleEndian.AppendUint32(w.AvailableBuffer(), uint32(n))) }
	text := func(s string) {
		size(len(s))
		_, _ = w.WriteString(s)
	}
	size(len(m))
	for _, f := range m {
		text(f.Name)
		size(int(f.Kind))
		size(len(f.Dims))
		for _, d := range f.Dims {
			size(d)
		}
		for _, s := range f.Texts {
			text(s)
		}
		_, _ = w.Write(f.Numbers)
	}
}

// decoder keeps its first error, after which it reads zeros.
type decoder struct {
	in  io.Reader
	err error
}

func (d *decoder) bytes(n int) []byte {
	if d.err == nil && (n < 0 || n >= math.MaxInt32) {
		d.err = errors.New("an array is larger than 2 GiB")
	}
	if d.err != nil {
		return nil
	}
	// A size may be garbage, so memory grows only as the bytes arrive.
	content := bytes.NewBuffer(make([]byte, 0, min(n, 1<<20)+bytes.MinRead))
	_, d.err = io.CopyN(content, d.in, int64(n))
	return content.Bytes()
}

func (d *decoder) size() int {
	if raw := d.bytes(4); d.err == nil {
		return int(binary.LittleEndian.Uint32(raw))
	}
	return 0
}

func (d *decoder) text() string { return string([]rune(string(d.bytes(d.size())))) } // valid UTF-8

// Read takes one message. Its error is io.EOF if the input ends.
func Read(in io.Reader) (m Message, err error) {
	d := decoder{in: in}
	for fields := d.size(); fields > 0 && d.err == nil; fields-- {
		f := Field{Name: d.text(), Kind: Kind(d.size())}
		count := 1
		for rank := d.size(); rank > 0 && d.err == nil; rank-- {
			size := d.size()
			f.Dims = append(f.Dims, size)
			count = min(count*size, math.MaxInt32)
		}
		if f.Kind != Text {
			f.Numbers = d.bytes(8 * count)
			count = 0
		}
		for ; count > 0 && d.err == nil; count-- {
			f.Texts = append(f.Texts, d.text())
		}
		m = append(m, f)
	}
	return m, d.err
}
