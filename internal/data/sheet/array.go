package sheet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// maxArrayHeader is far more than the header of any matrix needs.
const maxArrayHeader = 1 << 20

var (
	// arrayEntry is one key and value of the header, which is a Python dictionary.
	arrayEntry = regexp.MustCompile(`^\s*['"](\w+)['"]\s*:\s*('[^']*'|"[^"]*"|\w+|\([^()]*\)|\[.*\])\s*(,|$)`)
	arrayType  = regexp.MustCompile(`^['"]([<>|=]?)(b1|[iu][1248]|f[48])['"]$`)
	// arrayShape allows the L that Python 2 wrote after a length.
	arrayShape = regexp.MustCompile(`^\(\s*([1-9]\d*)L?\s*,\s*(?:([1-9]\d*)L?\s*,?\s*)?\)$`)

	errArrayCut    = errors.New("the array is cut short; save it again")
	errArrayHeader = errors.New("not a NumPy array of version 1, 2 or 3; save it with numpy.save")
)

// array is the layout of a .npy file, as numpy.lib.format specifies it.
type array struct {
	rows, columns      int
	kind               byte
	size               int
	bigEndian, fortran bool
}

func (t *Table) readArray(content string) error {
	header, data, err := cutArrayHeader(content)
	if err != nil {
		return fmt.Errorf("%s: %w", t.File, err)
	}
	a, err := parseArrayHeader(header)
	if err != nil {
		return fmt.Errorf("%s: %w", t.File, err)
	}
	spare := len(data) - a.rows*a.columns*a.size
	if spare < 0 {
		return fmt.Errorf("%s: %w", t.File, errArrayCut)
	}
	if spare > 0 {
		t.notef("%d bytes follow the array, and are passed over", spare)
	}
	t.Names = numbered(a.columns)
	t.options.Decimal = '.'
	t.Rows = make([]Row, a.rows)
	for i := range t.Rows {
		cells := make([]string, a.columns)
		for j := range cells {
			cells[j] = strconv.FormatFloat(a.at(data, i, j), 'g', -1, 64)
		}
		t.Rows[i] = Row{Line: i + 1, cells: cells}
	}
	return nil
}

func cutArrayHeader(content string) (header, data string, err error) {
	rest, ok := strings.CutPrefix(content, "\x93NUMPY")
	if !ok || len(rest) < 6 || rest[0] < 1 || rest[0] > 3 {
		return "", "", errArrayHeader
	}
	// Two bytes of version come first. Version 1 has two bytes of length, and the others have four.
	length := binary.LittleEndian.Uint32([]byte(rest[2:6]))
	data = rest[6:]
	if rest[0] == 1 {
		length &= math.MaxUint16
		data = rest[4:]
	}
	if length > maxArrayHeader {
		return "", "", errArrayHeader
	}
	if int(length) > len(data) {
		return "", "", errArrayCut
	}
	return data[:length], data[length:], nil
}

func parseArrayHeader(header string) (a array, err error) {
	entries := arrayEntries(header)
	order := entries["fortran_order"]
	if entries["descr"] == "" || entries["shape"] == "" || order != "True" && order != "False" {
		return a, errArrayHeader
	}
	element := arrayType.FindStringSubmatch(entries["descr"])
	shape := arrayShape.FindStringSubmatch(entries["shape"])
	if element == nil || shape == nil {
		return a, fmt.Errorf("the array has shape %.60s and type %.60s; "+
			"save a matrix or a vector of floats, as with astype(float)", entries["shape"], entries["descr"])
	}
	a = array{columns: 1, kind: element[2][0], bigEndian: element[1] == ">", fortran: order == "True"}
	a.size, _ = strconv.Atoi(element[2][1:])
	// A length that overflows becomes the largest int, which the limits refuse.
	a.rows, _ = strconv.Atoi(shape[1])
	if shape[2] != "" {
		a.columns, _ = strconv.Atoi(shape[2])
	}
	if a.rows > maxCells/a.columns {
		return a, errTooManyCells
	}
	if a.columns > maxColumns {
		return a, errTooWide
	}
	return a, nil
}

// arrayEntries returns nil unless the header is a dictionary of three entries.
func arrayEntries(header string) map[string]string {
	rest, opens := strings.CutPrefix(strings.TrimSpace(header), "{")
	rest, closes := strings.CutSuffix(rest, "}")
	entries := map[string]string{}
	for range 3 {
		match := arrayEntry.FindStringSubmatch(rest)
		if match == nil {
			return nil
		}
		entries[match[1]] = match[2]
		rest = rest[len(match[0]):]
	}
	if !opens || !closes || strings.TrimSpace(rest) != "" {
		return nil
	}
	return entries
}

func (a array) at(data string, row, column int) float64 {
	index := row*a.columns + column
	if a.fortran {
		index = column*a.rows + row
	}
	var bits uint64
	for i, b := range []byte(data[index*a.size:][:a.size]) {
		if a.bigEndian {
			bits = bits<<8 | uint64(b)
		} else {
			bits |= uint64(b) << (8 * i)
		}
	}
	switch {
	case a.kind == 'f' && a.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	case a.kind == 'f':
		return math.Float64frombits(bits)
	case a.kind == 'i':
		unused := 64 - 8*a.size
		return float64(int64(bits<<unused) >> unused)
	default:
		return float64(bits)
	}
}
