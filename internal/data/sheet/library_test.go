package sheet

import (
	"encoding/binary"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/sbinet/npyio/npy"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

// These tests show what each guard is for. When one fails, the library has been mended and its guard can go.

func TestExcelizeAloneLosesCellsInSilence(t *testing.T) {
	for _, c := range []struct {
		rows string
		kept [][]string
	}{
		{"a / 1 / <c><v>2</c> / 3", [][]string{{"a"}, {"1"}, {"2"}}},
		{"a|b / " + typed("s", "3") + "|2", [][]string{{"a", "b"}, {"", "2"}}},
		{"a|b / " + formula("") + "|2", [][]string{{"a", "b"}, {"", "2"}}},
	} {
		content := oneSheet(grid(c.rows))
		file, err := excelize.OpenReader(strings.NewReader(content))
		require.NoError(t, err)
		rows, err := file.GetRows("S1")
		require.NoError(t, err)
		require.Subset(t, c.kept, rows)

		table, err := read("a.xlsx", content, Options{})
		if err == nil {
			err = table.Use([]int{0})
		}
		require.Error(t, err)
	}
}

func TestNpyioAloneMisreadsOtherHeadersAndCutFiles(t *testing.T) {
	values := []float64{1, 2, 3, 4, 5, 6}
	noComma := arrayFile(1, `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2)}`, binary.LittleEndian, values)
	array, err := npy.NewReader(strings.NewReader(noComma))
	require.NoError(t, err)
	require.Equal(t, []int{3}, array.Header.Descr.Shape)

	var got []float64
	cut := arrayFile(1, dictionary("'<f8'", "False", "(7,)"), binary.LittleEndian, values)
	require.NoError(t, npy.Read(strings.NewReader(cut), &got))
	require.Len(t, got, 7)
}

func TestEncodingCSVAloneJoinsRows(t *testing.T) {
	for _, text := range []string{"n,a\n\"b\" ,1\nc,2\n", "n,a\n\"5\\\"\",1\nc,2\n"} {
		reader := csv.NewReader(strings.NewReader(text))
		reader.LazyQuotes = true
		reader.FieldsPerRecord = -1
		records, err := reader.ReadAll()
		require.NoError(t, err)
		require.Len(t, records, 2)

		table, err := read("a.csv", text, Options{})
		require.NoError(t, err)
		require.Len(t, table.Rows, 2)
	}
}
