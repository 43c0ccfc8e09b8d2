package sheet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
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

// arrayPreamble counts the bytes before the header: the magic string, the version and the header's length.
const arrayPreamble = 10

// readArray does without npyio's reader, which misreads a header unless it is spelled just as NumPy spells it,
// allocates whatever the shape asks for, and fills an array that is cut short with zeros.
func (t *Table) readArray(content string) error {
	if !strings.HasPrefix(content, string(npy.Magic[:])) || len(content) < arrayPreamble {
		return fmt.Errorf("%s: not a NumPy array; save it with numpy.save", t.File)
	}
	header, data, _ := strings.Cut(content[arrayPreamble:], "\n")
	element := arrayType.FindStringSubmatch(header)
	order := arrayOrder.FindStringSubmatch(header)
	shape := arrayShape.FindStringSubmatch(header)
	if element == nil || order == nil || shape == nil {
		return fmt.Errorf("%s: the array is %.120q; save a matrix or a vector of floats, as with astype(float)",
			t.File, strings.Trim(header, " \x00"))
	}
	rows, _ := strconv.Atoi(shape[1])
	columns, _ := strconv.Atoi(cmp.Or(shape[2], "1"))
	values, err := t.decodeArray(data, element[1], rows, columns)
	if err != nil {
		return fmt.Errorf("%s: %w", t.File, err)
	}
	rowStride, columnStride := columns, 1
	if order[1] == "True" {
		rowStride, columnStride = 1, rows
	}
	t.Names = numbered(columns)
	t.options.Decimal = '.'
	t.Rows = make([]Row, rows)
	for i := range t.Rows {
		t.Rows[i] = Row{Line: i + 1, cells: make([]string, columns)}
		for j := range columns {
			t.Rows[i].cells[j] = elementText(values.Index(i*rowStride + j*columnStride))
		}
	}
	return nil
}

// decodeArray returns a slice of the element type, such as <f8, in the order of the file.
func (t *Table) decodeArray(data, element string, rows, columns int) (values reflect.Value, err error) {
	kind := npy.TypeFrom(element)
	spare := len(data) - rows*columns*int(kind.Size())
	switch {
	case rows > maxCells/columns:
		return values, errTooManyCells
	case columns > maxColumns:
		return values, errTooWide
	case spare < 0:
		return values, errors.New("the array is cut short; save it again")
	case spare > 0:
		t.notef("%d bytes follow the array, and are passed over", spare)
	}
	var order binary.ByteOrder = binary.LittleEndian
	if element[0] == '>' {
		order = binary.BigEndian
	}
	values = reflect.MakeSlice(reflect.SliceOf(kind), rows*columns, rows*columns)
	return values, binary.Read(strings.NewReader(data), order, values.Interface())
}

func elementText(element reflect.Value) string {
	if element.Kind() == reflect.Bool {
		return bitText(element.Bool())
	}
	return strconv.FormatFloat(element.Convert(reflect.TypeFor[float64]()).Float(), 'g', -1, 64)
}
