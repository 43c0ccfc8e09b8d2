package sheet

import (
	"encoding/binary"
	"fmt"
	"testing"
)

func arrayFile(version byte, header string, order binary.ByteOrder, values any) string {
	content := append([]byte("\x93NUMPY"), version, 0)
	content = binary.LittleEndian.AppendUint16(content, uint16(len(header)+1))
	if version > 1 {
		content = append(content, 0, 0)
	}
	content, _ = binary.Append(append(content, header+"\n"...), order, values)
	return string(content)
}

func dictionary(element, fortran, shape string) string {
	return fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }  ", element, fortran, shape)
}

func arrayReadings() map[string]reading {
	const want = "1|2 / 1|-2 / 3|4 / 5|6"
	little := binary.LittleEndian
	floats := []float64{1, -2, 3, 4, 5, 6}
	plain := dictionary("'<f8'", "False", "(3, 2)")
	readings := map[string]reading{
		"unsigned": {arrayFile(1, dictionary("'|u1'", "False", "(2,)"), little, []uint8{255, 1}), "1 / 255 / 1", ""},
		"booleans": {arrayFile(1, dictionary("'|b1'", "False", "(2,)"), little, []bool{true, false}), "1 / 1 / 0", ""},
		"two":      {arrayFile(1, plain, little, floats) + "more", want, "4 bytes follow"},
	}
	for name, content := range map[string]string{
		"version 2":  arrayFile(2, plain, little, floats),
		"version 3":  arrayFile(3, plain, little, floats),
		"no comma":   arrayFile(1, `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2)}`, little, floats),
		"key order":  arrayFile(1, `{"shape":(3L,2L,),"descr":"<f8","fortran_order":False}`, little, floats),
		"big-endian": arrayFile(1, dictionary("'>i2'", "False", "(3, 2)"), binary.BigEndian, []int16{1, -2, 3, 4, 5, 6}),
		"Fortran":    arrayFile(1, dictionary("'<f4'", "True", "(3, 2)"), little, []float32{1, 3, 5, -2, 4, 6}),
	} {
		readings[name] = reading{content, want, ""}
	}
	return readings
}

func TestArraysOfEveryLayout(t *testing.T) { checkReadings(t, "a.npy", arrayReadings()) }

func TestOtherArraysAreRefused(t *testing.T) {
	array := func(element, shape string) string {
		return arrayFile(1, dictionary(element, "False", shape), binary.LittleEndian, []float64{1, 2})
	}
	checkRefusals(t, "a.npy", map[string]string{
		`'<c16'.*save a matrix`:      array("'<c16'", "(1,)"),
		`\[\('a'.*save a matrix`:     array("[('a', '<f8')]", "(2,)"),
		`\(1, 1, 2\).*save a matrix`: array("'<f8'", "(1, 1, 2)"),
		`\(0, 2\).*save a matrix`:    array("'<f8'", "(0, 2)"),
		`cut short`:                  array("'<f8'", "(3,)"),
		`30 million cells`:           array("'<f8'", "(99999999999999999, 4294967296)"),
		`not a NumPy array`:          "a,b\n1,2\n3,4\n",
	})
}

func FuzzArray(f *testing.F) {
	for _, r := range arrayReadings() {
		f.Add(r.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		table, err := read("a.npy", content, Options{})
		if err == nil {
			exercise(t, table)
		}
	})
}
