package bridge

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// kind is how a driver presents a field's values to the script.
type kind int32

const (
	kindText kind = iota
	kindFloat
	kindWhole
	kindFlag
)

// field is a named array. On the pipe it is its name, kind, rank, dimensions and
// values. Sizes are int32, numbers are row-major float64 whatever their kind, and
// each text follows its length; all are little-endian. Base R has no JSON.
type field struct {
	name    string
	kind    kind
	dims    []int // none for a single value
	texts   []string
	numbers []byte
}

// message is a count of fields, then the fields.
type message []field

func textField(name, text string) field { return field{name: name, texts: []string{text}} }

func numberField(name string, k kind, dims []int, values ...float64) field {
	numbers, _ := binary.Append(nil, binary.LittleEndian, values) // floats always encode
	return field{name: name, kind: k, dims: dims, numbers: numbers}
}

func flagField(name string, on bool) field {
	return numberField(name, kindFlag, nil, map[bool]float64{true: 1}[on])
}

func (f field) values() []float64 {
	values := make([]float64, len(f.numbers)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(f.numbers[8*i:]))
	}
	return values
}

func (m message) find(name string) (field, bool) {
	for _, f := range m {
		if f.name == name {
			return f, true
		}
	}
	return field{}, false
}

func (m message) texts(name string) []string {
	f, _ := m.find(name)
	return f.texts
}

func (m message) text(name string) string {
	if texts := m.texts(name); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// write leaves its error in w, for Flush to return.
func (m message) write(w *bufio.Writer) {
	size := func(n int) { _, _ = w.Write(binary.LittleEndian.AppendUint32(w.AvailableBuffer(), uint32(n))) }
	text := func(s string) {
		size(len(s))
		_, _ = w.WriteString(s)
	}
	size(len(m))
	for _, f := range m {
		text(f.name)
		size(int(f.kind))
		size(len(f.dims))
		for _, d := range f.dims {
			size(d)
		}
		for _, s := range f.texts {
			text(s)
		}
		_, _ = w.Write(f.numbers)
	}
}

// decoder keeps its first error, after which it reads zeros.
type decoder struct {
	in  io.Reader
	err error
}

func (d *decoder) bytes(n int) []byte {
	if d.err == nil && (n < 0 || n >= math.MaxInt32) {
		d.err = errors.New("the answer is larger than 2 GiB")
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

func readMessage(in io.Reader) (m message, err error) {
	d := decoder{in: in}
	for fields := d.size(); fields > 0 && d.err == nil; fields-- {
		f := field{name: d.text(), kind: kind(d.size())}
		count := 1
		for rank := d.size(); rank > 0 && d.err == nil; rank-- {
			size := d.size()
			f.dims = append(f.dims, size)
			count = min(count*size, math.MaxInt32)
		}
		if f.kind != kindText {
			f.numbers = d.bytes(8 * count)
			count = 0
		}
		for ; count > 0 && d.err == nil; count-- {
			f.texts = append(f.texts, d.text())
		}
		m = append(m, f)
	}
	return m, d.err
}
