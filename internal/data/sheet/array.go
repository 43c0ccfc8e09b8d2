package sheet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/sbinet/npyio/npy"
)

// These find the entries of a header, which is a Python dictionary (see numpy.lib.format).
var (
	arrayType  = regexp.MustCompile(`descr['"]\s*:\s*['"]([<>|]?(?:b1|[iu][1248]|f[48]))['"]`)
	arrayOrder = regexp.MustCompile(`fortran_order['"]\s*:\s*(True|False)`)
	// arrayShape allows the L that Python 2 wrote after a length.
	arrayShape = regexp.MustCompile(`shape['"]\s*:\s*\(\s*([1-9]\d{0,17})L?\s*,\s*(?:([1-9]\d{0,17})L?\s*,?\s*)?\)`)
)

func (t *Table) readArray(content string) error {
	array, data, err := openArray(content)
	if err != nil {
		return fmt.Errorf("%s: %w", t.File, err)
	}
	values := reflect.New(reflect.SliceOf(npy.TypeFrom(array.Header.Descr.Type)))
	if err := array.Read(values.Interface()); err != nil {
		return fmt.Errorf("%s: %w", t.File, err)
	}
	if data.Len() > 0 {
		t.notef("%d bytes follow the array, and are passed over", data.Len())
	}
	rows, columns := array.Header.Descr.Shape[0], array.Header.Descr.Shape[1]
	rowStride, columnStride := columns, 1
	if array.Header.Descr.Fortran {
		rowStride, columnStride = 1, rows
	}
	t.Names = numbered(columns)
	t.options.Decimal = '.'
	t.Rows = make([]Row, rows)
	for i := range t.Rows {
		t.Rows[i] = Row{Line: i + 1, cells: make([]string, columns)}
		for j := range columns {
			t.Rows[i].cells[j] = elementText(values.Elem().Index(i*rowStride + j*columnStride))
		}
	}
	return nil
}

func elementText(element reflect.Value) string {
	if element.Kind() == reflect.Bool {
		return bitText(element.Bool())
	}
	return strconv.FormatFloat(element.Convert(reflect.TypeFor[float64]()).Float(), 'g', -1, 64)
}

// openArray guards npyio, which misreads a header unless it is spelled just as NumPy spells it, allocates
// whatever the shape asks for, and fills an array that is cut short with zeros.
func openArray(content string) (*npy.Reader, *strings.Reader, error) {
	// The header follows the version and its own length, and ends the first line after them.
	const preamble = 10
	magic := string(npy.Magic[:])
	if !strings.HasPrefix(content, magic) || len(content) < preamble {
		return nil, nil, errors.New("not a NumPy array; save it with numpy.save")
	}
	header, values, _ := strings.Cut(content[preamble:], "\n")
	element := arrayType.FindStringSubmatch(header)
	order := arrayOrder.FindStringSubmatch(header)
	shape := arrayShape.FindStringSubmatch(header)
	if element == nil || order == nil || shape == nil {
		return nil, nil, fmt.Errorf("the array is %.120q; save a matrix or a vector of floats, as with astype(float)",
			strings.Trim(header, " \x00"))
	}
	rows, _ := strconv.Atoi(shape[1])
	columns, _ := strconv.Atoi(cmp.Or(shape[2], "1"))
	switch {
	case rows > maxCells/columns:
		return nil, nil, errTooManyCells
	case columns > maxColumns:
		return nil, nil, errTooWide
	case len(values) < rows*columns*int(npy.TypeFrom(element[1]).Size()):
		return nil, nil, errors.New("the array is cut short; save it again")
	}
	header = fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%d, %d), }\n",
		element[1], order[1], rows, columns)
	start := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(header)))
	data := strings.NewReader(values)
	array, err := npy.NewReader(io.MultiReader(strings.NewReader(string(start)+header), data))
	return array, data, err
}
