package sheet

import (
	"encoding/csv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

var textReadings = map[string]reading{
	"lines in a cell": {"a,b,n\n1,2,\"x\ny, z, w, v\"\n3,4,k\n", "a|b|n / 1|2|x\ny, z, w, v / 3|4|k", ""},
	"lines first":     {"n,a,b\r\n\"x\r\ny\",1,2\r\nk,3,4\r\n", "n|a|b / x\ny|1|2 / k|3|4", ""},
	"doubled quotes":  {"a,n\n1,\"5\"\" pipe\"\n2,\"\"\"\"\n", `a|n / 1|5" pipe / 2|"`, ""},
	"folder":          {"n,a\n\"C:\\d\\\",1\n\"e\",2\n", `n|a / C:\d\|1 / e|2`, ""},
	"inches":          {"a,n\n1,5\"\n2,\"b\" \n", `a|n / 1|5" / 2|b`, ""},
	"padded quotes":   {"a\tn\r\r\n1\t \"b\" \r\r\n\t\"c\"\r\r\n", "a|n / 1|b / |c", ""},
	"R's escapes":     {"\"n\" \"a\"\n\"5\\\" x\" 1\n\"\\\"b\\\"\" 2\n", `n|a / 5" x|1 / "b"|2`, ""},
	"R's one column":  {"\"y\"\n\"7\" 1.5\n\"3\" 2\n", "1|y / 7|1.5 / 3|2", "row names"},
	"R unquoted":      {"y\n1 1.5\n2 2\n", "1|y / 1|1.5 / 2|2", "row names"},
	"write.csv":       {"\"\",\"y\"\n\"1\",1.5\n\"2\",NA\n", "1|y / 1|1.5 / 2|NA", ""},
	"R's NA first": {
		"\"g\" \"x\" \"y\"\n\"p\" \"u\" NA 1\n\"q\" \"v\" 2 3\n", "1|g|x|y / p|u|NA|1 / q|v|2|3", "row names",
	},
	"quoted title":   {"\"Trial\"\n\"x\",\"y\"\n\"a\",2\n\"b\",3\n", "x|y / a|2 / b|3", "line 2"},
	"side note":      {"a,b,\n1,2,\n3,4,odd\n,,see\n5,6,\n", "a|b / 1|2 / 3|4 / 5|6", "right of column 2"},
	"side table":     {"a,b,,\n1,2,,7\n3,4,,8\n", "a|b / 1|2 / 3|4", "right of column 2"},
	"footnote":       {"a,b,c\n1,2,3\n4,5,6\nSource: us, them\n", "a|b|c / 1|2|3 / 4|5|6", "from 4 on"},
	"padded notes":   {"g,b\nu,2\nv,5\n,\nNotes,\nnone,\n", "g|b / u|2 / v|5", "from 5 on"},
	"only an ID":     {"g,b\nu,2\nv,5\nw,\n", "g|b / u|2 / v|5 / w|", ""},
	"only NA":        {"a,b\n1,2\n3,5\nNA,\n", "a|b / 1|2 / 3|5 / NA|", ""},
	"a state at end": {"g,b\nND,2\nSD,5\n", "g|b / ND|2 / SD|5", ""},
}

func TestTextIsReadAsWritten(t *testing.T) { checkReadings(t, "a.csv", textReadings) }

func TestDoubtfulTextIsRefused(t *testing.T) {
	checkRefusals(t, "a.csv", map[string]string{
		`:2: column 3: a quote opens`:          "a,b,n\n1,2,\"\n3,4,\"\n5,6,x\n",
		`:3: column 1: a quote opens`:          "y\n1\n\"2\n3\n4\n",
		`:3: column 3: the row has 4 cells`:    "a,b,\n1,2,\n3,4,5,\n6,7,\n",
		`:4: column 3: the row has 3 cells`:    "a,b,\n1,2\n6,7\n3,4,5\n",
		`:5: column 2: the row has 1 cells`:    "a,b,n\n1,2,\"x\ny\"\n3,4,z\n5\n",
		`:4: column 2: the row has 1 cells`:    "a,b\n1,2\n3,4\n5;6\n",
		`:4: column 3: the row has 2 cells`:    "g,a,b\nu,1,2\nv,3,4\nw,\"5,6\n",
		`:2: column 1: names should`:           "y\n1 200\n2 300\n1 400\n",
		`:4: column 1 \(g\): "Mean" .* totals`: "g,b\nu,1\nv,3\nMean,2\nSD,1.4\nSource: us\n",
		`:1: a zero byte .*--encoding`:         "a\x00,\x00b\x00",
		`not a kind of file`:                   "PK\x03\x04",
	})
}

func TestOnlyColumnsInUseMustBeUTF8(t *testing.T) {
	const content = "a,g,h\xe9\n1,K\xf6ln,2\n"
	table, err := read("a.csv", content, Options{})
	require.NoError(t, err)
	require.NoError(t, table.Use([]int{0}))
	require.Regexp(t, `a.csv:2: column 2 .*--encoding`, table.Use([]int{1}))
	require.Regexp(t, `column 3: the name .*--encoding`, table.Use([]int{2}))
	_, err = table.Columns("hé")
	require.ErrorContains(t, err, "--encoding")

	table, err = read("a.csv", content, Options{Encoding: charmap.Windows1252})
	require.NoError(t, err)
	require.Equal(t, "a|g|hé / 1|Köln|2", dump(table))

	table, err = read("a.csv", content, Options{Encoding: unicode.UTF8})
	require.NoError(t, err)
	require.ErrorContains(t, table.Use([]int{1}), "not text in the --encoding given")
}

func FuzzText(f *testing.F) {
	for _, r := range textReadings {
		f.Add(r.content, int8(0))
	}
	f.Add("# a b\n1,5 2\n", int8(NoHeader))
	f.Fuzz(func(t *testing.T, content string, header int8) {
		table, err := read("a.csv", content, Options{Header: max(NoHeader, int(header))})
		if err == nil {
			exercise(t, table)
		}
	})
}

// Whatever a CSV writer quotes must come back, or be refused.
func FuzzWrittenCells(f *testing.F) {
	f.Add(`5" pipe`, "x,\ny", `C:\`)
	f.Fuzz(func(t *testing.T, a, b, c string) {
		if strings.Contains(a+b+c, "\r") || !utf8.ValidString(a+","+b+","+c) {
			t.Skip()
		}
		records := [][]string{{"n", "m", "y"}, {a, b, "1"}, {c, a, "2"}}
		var text strings.Builder
		require.NoError(t, csv.NewWriter(&text).WriteAll(records))
		rows, err := new(Table).split(text.String(), ',')
		if err != nil {
			require.Contains(t, a+b+c, "\n")
			return
		}
		require.Len(t, rows, len(records))
		for i, record := range records {
			for column, cell := range record {
				require.Equal(t, strings.TrimSpace(cell), rows[i].cell(column))
			}
		}
	})
}
