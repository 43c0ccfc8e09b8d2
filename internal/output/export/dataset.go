// Package export writes for other programs to read: [Dataset] turns a problem into .csv and .npy
// files, and [RecordsCSV] and [RecordsJSON] turn stored records into one table or array.
package export

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/framework"
	"github.com/unshuffle/unshuffle/internal/atomicfile"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// part is one array of a dataset.
type part struct {
	name   string
	table  *mat.Dense
	array  any
	format byte
}

func realPart(name string, m *mat.Dense) part { return part{name, m, m, 'g'} }

func wholePart(name string, values []int) part {
	return part{name, wire.Column(values), wire.NewPermutation(values).GetRows(), 'f'}
}

func partsOf(d *data.Problem) []part {
	parts := []part{realPart("X", d.X), realPart("Y", d.Y), realPart("B", d.B)}
	if d.ColumnPermutations != nil {
		parts = append(parts, arrayPart("permutation", wire.SideBySide(d.ColumnPermutations)))
	} else {
		parts = append(parts, wholePart("permutation", d.Permutation))
	}
	for _, role := range data.Roles {
		switch values := d.Side[role.Name]; {
		case values == nil:
		case role.Holds == data.Labels:
			parts = append(parts, wholePart(role.Name, data.Numbered(d.Numbers(role.Name))))
		case role.Name == framework.Trusted:
			parts = append(parts, part{role.Name, values, d.Trusted(), 'f'})
		default:
			parts = append(parts, realPart(role.Name, values))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Extras)) {
		if len(d.Extras[name].Values) > 0 {
			parts = append(parts, arrayPart("extra-"+name, d.Extras[name]))
		}
	}
	return parts
}

// Dataset writes X, Y, B, the permutation, and any side information and extras to dir, each as .csv and .npy,
// and returns their names. It writes nothing if that would replace a file with other content.
func Dataset(dir string, d *data.Problem) (names []string, err error) {
	files := map[string][]byte{}
	for _, part := range partsOf(d) {
		var array bytes.Buffer
		if err := npyio.Write(&array, part.array); err != nil {
			return nil, err
		}
		files[filepath.Join(dir, part.name+".csv")] = matrixCSV(part.table, part.format)
		files[filepath.Join(dir, part.name+".npy")] = array.Bytes()
		names = append(names, part.name)
	}
	return names, writeAll(dir, files)
}

func writeAll(dir string, files map[string][]byte) error {
	for path, content := range files {
		if existing, err := os.ReadFile(path); err == nil && !bytes.Equal(existing, content) {
			return fmt.Errorf("%s holds other data; export to another folder", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for path, content := range files {
		if err := atomicfile.Write(path, content); err != nil {
			return err
		}
	}
	return nil
}

func matrixCSV(m *mat.Dense, format byte) (text []byte) {
	for i := range m.RawMatrix().Rows {
		var fields []string
		for _, v := range m.RawRowView(i) {
			fields = append(fields, strconv.FormatFloat(v, format, -1, 64))
		}
		text = fmt.Appendln(text, strings.Join(fields, ","))
	}
	return text
}
