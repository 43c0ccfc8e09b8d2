package main

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/unshuffle/unshuffle/internal/testkit"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(text)
}

// An independent implementation puts these at 3.6 and 2.25.
func TestLongThresholdsAgreeWithTheReferenceAndAreStored(t *testing.T) {
	testkit.Long(t)
	line := "threshold --vary snr --estimators onestep,oracle,ml --format csv --out " + t.TempDir()
	first := compare(t, line)
	rows := first.Rows(t)
	for i, reference := range []float64{3.6, 2.25} {
		require.Equal(t, []string{"snr_threshold", "", "200"}, []string{rows[i]["metric"], rows[i]["snr"], rows[i]["trials"]})
		require.True(t, testkit.Number(t, rows[i]["low"]) < reference && reference < testkit.Number(t, rows[i]["high"]), rows[i])
	}
	require.Equal(t, []string{"given", "", "not_applicable"}, []string{rows[2]["status"], rows[2]["estimate"], rows[3]["status"]})
	again := compare(t, line+" --workers 1")
	require.Equal(t, first.Stdout, again.Stdout)
	require.Contains(t, again.Stderr, ": 0 new records")
	requireRefusal(t, compare(t, "threshold --vary h --h 4"), "leave it out")
	requireRefusal(t, compare(t, "threshold --vary h --target 90"), "between 0 and 1")
}

func TestTable1MarksFailureAndFitsThePage(t *testing.T) {
	t.Parallel()
	result := compare(t, "table1 --estimators ml,onestep --trials 10")
	require.Zero(t, result.Status, result.Stderr)
	require.Regexp(t, `(?m)^ml +\S+e\d+ +n/a +n/a +[\d.]+ \([\d.]+\) +n/a +n/a +1.00 +n/a +n/a$`, result.Stdout)
	require.Regexp(t, `(?m)^onestep +\S+e\d+ +never +[\d.]+ +[\d.]+ \([\d.]+\) +†[\d.]+ \([\d.]+\) +[\d.]+ \([\d.]+\) +0\.9\d +never +0\.[45]\d$`, result.Stdout)
	require.NotRegexp(t, `(?m)^oracle-b|.{101}`, result.Stdout)
}

const hostile = `=<b>a&b|c_d%`

func TestLabelsStayTextInEveryFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, ".", "study.yaml", `
trials: 50
data: {n: 60, p: 6, m: [4, 6], h: 10, snr: [20, 200, inf]}
estimators: [{name: altmin, label: "`+hostile+`"}, naive, oracle-b, {name: `+testkit.Build(t, testkit.Faulty)+`, label: crasher, params: {fault: exit}}]
claims: [{name: "<i>sound", where: {m: 6, snr: inf}, estimator: "`+hostile+`", metric: recovery, at_least: 0.5}]
figures: [{file: curve.svg, log: x}]`)
	require.Equal(t, exitFailed, compare(t, "run study.yaml --out r --trials 12").Status)

	var drawing struct {
		Texts []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(readFile(t, "curve.svg")), &drawing))
	require.Contains(t, drawing.Texts, hostile)
	require.Equal(t, "'"+hostile, testkit.ParseCSV(t, readFile(t, "curve.csv"))[0]["estimator"])

	latex := compare(t, "report r --format latex --m 6 --snr inf").Stdout
	require.Regexp(t, regexp.QuoteMeta(`=\textless{}b\textgreater{}a\&b\textbar{}c\_d\% & - & \textbf{100\%}`), latex)
	require.Contains(t, latex, `oracle-b & B & 100\%`)
	require.Contains(t, latex, `naive & - & 0\%`)

	require.Zero(t, compare(t, "report r --html page.html").Status)
	page := readFile(t, "page.html")
	for _, text := range []string{"=&lt;b&gt;a&amp;b|c_d%", "HOLDS: &lt;i&gt;sound", "exit status 7", "builtin:1", `<img src="data:image/svg`} {
		require.Contains(t, page, text)
	}
	require.NotRegexp(t, `<b>|<i>|(src|href)="[^d#]`, page)
}

func TestFiguresComeWithTheirNumbers(t *testing.T) {
	t.Chdir(t.TempDir())
	table := compare(t, "--n 40,80 --p 0.1n --m 4 --snr 10,100 --trials 10 --estimators onestep,altmin:iterations=1,altmin:iterations=5 --format csv --out r").Rows(t)
	draw := func(flags string) []map[string]string {
		result := compare(t, "report r --figure "+flags)
		require.Zero(t, result.Status, result.Stderr)
		return testkit.ParseCSV(t, readFile(t, "f.csv"))
	}
	point := draw("f.png --metric b_error --against logdet --log y")[0]
	_, err := png.Decode(bytes.NewReader([]byte(readFile(t, "f.png"))))
	require.NoError(t, err)
	require.Equal(t, []string{"b_error", table[3]["estimate"], table[3]["low"]}, []string{table[3]["metric"], point["estimate"], point["low"]})
	require.InDelta(t, 4*math.Log(11)/math.Log(40), testkit.Number(t, point["logdet"]), 1e-12)

	require.Equal(t, "SNR 10", draw("f.svg --against n")[0]["panel"], "p and h are shares of n")
	require.Equal(t, "altmin, SNR 10", draw("f.svg --against iterations --lines snr")[1]["line"])
	require.Equal(t, "onestep", draw("f.pdf --plot phase --against snr,n")[0]["panel"])
	require.True(t, strings.HasPrefix(readFile(t, "f.pdf"), "%PDF"))
	require.NotEmpty(t, draw("f.svg --plot time")[0]["seconds"])

	testkit.Write(t, ".", "mine.csv", "a,b\n")
	for flags, message := range map[string]string{
		"--figure mine.svg": "would overwrite mine.csv", "--figure f.jpg": ".svg, .pdf or .png", "--figure f.svg --against snrr": `did you mean "snr"`,
		"--figure f.svg --plot phase": "two parameters", "--log x": "--figure",
	} {
		requireRefusal(t, compare(t, "report r "+flags), message)
	}
}
