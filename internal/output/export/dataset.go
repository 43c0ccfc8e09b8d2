// Package export writes datasets and records for other programs to read.
package export

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/atomicfile"
	"github.com/unshuffle/unshuffle/internal/data"
	"github.com/unshuffle/unshuffle/internal/wire"
)

// Dataset writes X, Y, B and the permutation to dir, each as .csv and .npy. It
// writes nothing if that would replace a file with other content.
func Dataset(dir string, d *data.Problem) error {
	column := mat.NewDense(len(d.Permutation), 1, nil)
	column.Apply(func(i, _ int, _ float64) float64 { return float64(d.Permutation[i]) }, column)
	files := map[string][]byte{}
	for _, part := range []struct {
		name   string
		table  *mat.Dense
		array  any
		format byte
	}{
		{"X", d.X, d.X, 'g'}, {"Y", d.Y, d.Y, 'g'}, {"B", d.B, d.B, 'g'},
		{"permutation", column, wire.NewPermutation(d.Permutation).Rows, 'f'},
	} {
		var table, array bytes.Buffer
		tableErr := writeMatrix(csv.NewWriter(&table), part.table, part.format)
		arrayErr := npyio.Write(&array, part.array)
		if err := errors.Join(tableErr, arrayErr); err != nil {
			return err
		}
		files[filepath.Join(dir, part.name+".csv")] = table.Bytes()
		files[filepath.Join(dir, part.name+".npy")] = array.Bytes()
	}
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

func writeMatrix(w *csv.Writer, m *mat.Dense, format byte) error {
	fields := make([]string, m.RawMatrix().Cols)
	for i := range m.RawMatrix().Rows {
		for j, v := range m.RawRowView(i) {
			fields[j] = strconv.FormatFloat(v, format, -1, 64)
		}
		_ = w.Write(fields) // the writer keeps its first error for the end
	}
	w.Flush()
	return w.Error()
}
