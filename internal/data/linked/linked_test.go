package linked

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sbinet/npyio"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/mat"

	"github.com/unshuffle/unshuffle/internal/data/sheet"
)

const clean = "id,dose,site,out\n007,1.5,north,1200.25\nb,-2,south,3\n" +
	"c,0.125,north,4.5\nd,4,west,-1\ne,7,south,2\nf,3,west,8\n"

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func load(t *testing.T, name, content string, change ...func(*Source)) (*Data, error) {
	s := Source{File: write(t, name, content), X: "dose,site", Y: "out", ID: "id"}
	for _, apply := range change {
		apply(&s)
	}
	return Load(s)
}

func swap(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func workbook(t *testing.T) string {
	book := excelize.NewFile()
	for i, row := range [][]any{
		{"Trial of 2024"}, {}, {"id", "dose", "site", "out"}, {7, 1.5, "north", 1200.25},
		{"b", -2, "south", 3}, {"c", 0.125, "north", 4.5},
		{"d", 4, "west", -1}, {"e", "7", "south", 2}, {"f", 3, "west", 8},
	} {
		cell, _ := excelize.CoordinatesToCellName(1, i+1)
		require.NoError(t, book.SetSheetRow("Sheet1", cell, &row))
	}
	for cell, format := range map[string]string{"A4": "000", "B6": "0.0"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("Sheet1", cell, cell, style))
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	want, err := load(t, "a.csv", clean)
	require.NoError(t, err)
	require.Equal(t, []string{"dose", "site=south", "site=west"}, want.XNames)
	require.InDelta(t, 1200.25, want.YUnits.Centre[0]+want.YUnits.Scale[0]*want.Y.At(0, 0), 1e-9)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t"))
	for name, content := range map[string]string{
		"semicolons.csv": swap(",", ";"), "tabs.txt": swap(",", "\t"), "utf16.txt": utf16,
		"decimal-commas.csv": swap(",", ";", "1200.25", "1.200,25", ".", ","),
		"quoted-commas.csv":  swap("1.5", `"1,5"`, "0.125", `"0,125"`, "4.5", `"4,5"`, "1200.25", `"1200,25"`),
		"thousands.csv":      swap("1200.25", `"1,200.25"`, "-2", "−2"),
		"windows.csv":        "\uFEFF" + swap("\n", "\r\n"), "mac.csv": swap("\n", "\r"),
		"names.csv":      swap("dose", ` "DOSE" `, "site", "'Site'", "out\n", " Out \n"),
		"blank-rows.csv": swap("\nc", "\n\n,,,\nc") + "\n\n",
		"title.csv":      "Trial, phase 2\n\n" + clean, "padded-title.csv": "Trial,,,\n" + clean,
		"hint.csv":   "sep=;\n" + swap(",", ";"),
		"spaces.txt": "# " + swap(",", " "), "trailing.csv": swap("\n", ",\n"),
		"padding.csv": swap(",", " , "), "case.csv": swap("e,7,south", "e,7,South"),
		"book.xlsx":      workbook(t),
		"full-width.csv": swap("e,7,south", "e,7,ｓｏｕｔｈ"),
	} {
		got, err := load(t, name, content)
		require.NoError(t, err, name)
		require.Equal(t, []any{want.X, want.Y, want.XUnits, want.YUnits, want.IDs},
			[]any{got.X, got.Y, got.XUnits, got.YUnits, got.IDs}, name)
	}
}

func TestDoubtfulFilesGetTheirLineColumnAndFlag(t *testing.T) {
	wholeNumbers := strings.NewReplacer("1.5", "1", "0.125", "2", "4.5", "4")
	for content, message := range map[string]string{
		swap("-2", "two"):           `a.csv:3: column 2 \(dose\): "two" is not a number.*--missing.*--text`,
		swap(",8", ",inf"):          `a.csv:7: column 4 \(out\): "inf" is not a number`,
		swap("1200.25", `"1,200"`):  `a.csv:2: column 4 \(out\): "1,200" could .*--decimal`,
		swap("4.5", `"4,5"`):        `a.csv:4: column 4 \(out\): "4,5" has another decimal mark`,
		swap("d,4,", "d,"):          `a.csv:5: column 4: the row has 3 cells`,
		swap("d,4,", "d,4,5,"):      `a.csv:5: column 5: the row has 5 cells`,
		swap("d,4", `"d,4`):         `a.csv:5: column 1: a quote opens`,
		swap("west", "w\xe9st"):     `a.csv:5: column 3 .* not UTF-8.*--encoding`,
		swap("id,", "dose,"):        `--id: .*unknown column "id"`,
		swap("site", "dose"):        `both named "dose"`,
		clean + "Total,1,north,2\n": `a.csv:8: .* row of totals`,
		"1,2,3\n4,5,6\n":            `a.csv:1: .*--header none`,
		"":                          `is empty`,

		wholeNumbers.Replace(swap(",", ";", "1200.25", "1.200")):          `a.csv:2: column 4 .*--decimal`,
		swap("north", "5%", "south", "10%", "west", "15%"):                `a.csv:2: .* "5%" is not a plain.*--text`,
		"id,dose,site,out\na,1,x,\nb,2,x,NA\n":                            `a.csv:2: column 4 .* as in every row`,
		"id,dose,site,out\na,1,x,5\nb,2,x,5\nc,3,x,5\nd,4,x,5\ne,5,x,5\n": `the response out is constant`,
	} {
		_, err := load(t, "a.csv", content)
		require.Error(t, err, message)
		require.Regexp(t, message, err.Error())
	}
}

func TestFlagsSettleDoubts(t *testing.T) {
	content := swap("1200.25", `"1,200"`, "north", "1", "south", "2+") + "g,?,1,2\nh,NA,1,2\n"
	d, err := load(t, "a.csv", content, func(s *Source) {
		s.Decimal, s.Text, s.Missing, s.Raw = '.', "site", []string{"?"}, true
	})
	require.NoError(t, err)
	require.Equal(t, []float64{1200, 3, 4.5, -1, 2, 8}, d.Y.RawMatrix().Data)
	require.Equal(t, []string{"dose", "site=2+", "site=west"}, d.XNames)
	require.Contains(t, d.Notes, "dropped 2 of 8 rows for a missing value (2 in dose)")
}

func TestConstantAndCollinearColumnsAreNamed(t *testing.T) {
	d, err := load(t, "a.csv", "a,b,one,c,sum,y\n1,2,5,9,3.5,1\n2,1,5,4,3.5,4\n4,4,5,1,8.5,2\n"+
		"0,7,5,2,7.5,3\n3,3,5,8,6.5,9\n1,1,5,7,2.5,5\n6,2,5,0,8.5,7\n",
		func(s *Source) { s.X, s.Y, s.ID = "1-5", "6", "" })
	require.NoError(t, err)
	require.Equal(t, []string{"a", "b", "c"}, d.XNames)
	require.Equal(t, []string{"one is constant; it is left out", "sum is collinear with a, b; it is left out"},
		d.Notes)
}

func TestArraysAndASecondFile(t *testing.T) {
	array := func(value any) string {
		var content bytes.Buffer
		require.NoError(t, npyio.Write(&content, value))
		return content.String()
	}
	x := mat.NewDense(3, 2, []float64{1.234, 2, 3, 5, 8, 1e-30})
	d, err := Load(Source{File: write(t, "x.npy", array(x)),
		YFile: write(t, "y.npy", array([]int32{4, 5, 6})), Raw: true})
	require.NoError(t, err)
	require.Equal(t, []any{x, mat.NewDense(3, 1, []float64{4, 5, 6})}, []any{d.X, d.Y})

	_, err = Load(Source{File: write(t, "x.npy", array(x)), YFile: write(t, "y.csv", "y\n1\n2\n3\n4\n")})
	require.ErrorContains(t, err, "y.csv:5: column 1: this row has no partner")
	for size := range len(array(x)) {
		_, err = sheet.Read(write(t, "x.npy", array(x)[:size]), sheet.Options{})
		require.Error(t, err, "cut at %d", size)
	}
}

func TestAFilePastTheLimitIsRefused(t *testing.T) {
	path := write(t, "a.csv", clean)
	require.NoError(t, os.Truncate(path, 1<<40))
	_, err := Load(Source{File: path})
	require.ErrorContains(t, err, "at most 256 MiB")
}

func TestTwoFilesPairUpOrSayWhyNot(t *testing.T) {
	pair := func(x, y string) (*Data, error) {
		return Load(Source{File: write(t, "x.csv", x), YFile: write(t, "y.csv", y), Raw: true})
	}
	d, err := pair(",a\n0,1\n1,2\n2,3\n3,4\n", "y\n1,5\n\"\"\n3\n4,25\n")
	require.NoError(t, err)
	require.Equal(t, []any{[]float64{1, 3, 4}, []float64{1.5, 3, 4.25}},
		[]any{d.X.RawMatrix().Data, d.Y.RawMatrix().Data})

	_, err = pair("a,b\n1,2\n,\n3,5\n4,1\n", "y,z\n1,1\n2,2\n,\n4,4\n")
	require.ErrorContains(t, err, "x.csv:3: column 1: this row is empty")
}

func TestLevelsThatLookLikeMissingValues(t *testing.T) {
	d, err := load(t, "a.csv", swap("west", "Na")+"g,Na,north,2\n")
	require.NoError(t, err)
	require.Equal(t, []string{"dose", "site=north", "site=south"}, d.XNames)
	require.Contains(t, d.Notes, "dropped 1 of 7 rows for a missing value (1 in dose)")

	d, err = load(t, "a.csv", swap("west", "NA"), func(s *Source) { s.Keep = []string{"NA"} })
	require.NoError(t, err)
	require.Len(t, d.Used, 6)
}

func TestALevelWithAFullStopGetsANote(t *testing.T) {
	d, err := load(t, "a.csv", swap("f,3,west", "f,3,west."))
	require.NoError(t, err)
	require.Contains(t, d.Notes, `site has both "west" and "west.", which count as two levels`)
}

func TestAnErrorValueIsNoLevel(t *testing.T) {
	_, err := load(t, "a.csv", swap("west", "#REF!"))
	require.ErrorContains(t, err, `a.csv:5: column 3 (site): "#REF!" is a spreadsheet's error value`)
	_, err = load(t, "a.csv", clean+"g,,#REF!,1\n")
	require.NoError(t, err, "the row is not in use")
}

func TestMergedCellsFillRowsButRepeatNoRecord(t *testing.T) {
	merged := func(columns ...string) (*Data, error) {
		book, err := excelize.OpenReader(strings.NewReader(workbook(t)))
		require.NoError(t, err)
		for _, column := range columns {
			require.NoError(t, book.SetCellValue("Sheet1", column+"9", nil))
			require.NoError(t, book.MergeCell("Sheet1", column+"8", column+"9"))
		}
		content, err := book.WriteToBuffer()
		require.NoError(t, err)
		return load(t, "a.xlsx", content.String(), func(s *Source) { s.Raw = true })
	}
	d, err := merged("B", "C")
	require.NoError(t, err)
	require.Equal(t, []float64{7, 1, 0}, d.X.RawRowView(5))

	_, err = merged("B", "C", "D")
	require.ErrorContains(t, err, "one record might count twice")
}
