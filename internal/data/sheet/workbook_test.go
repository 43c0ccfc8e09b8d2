package sheet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// styles has a whole number as style 1, dates as 2 and 3, a duration as 4 and three digits as 5.
const styles = `<numFmts><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>
	<numFmt numFmtId="165" formatCode="[h]:mm &quot;days&quot;"/><numFmt numFmtId="166" formatCode="000"/></numFmts>
	<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="1"/><xf numFmtId="14"/>
	<xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs>`

func styled(style int, value any) string { return fmt.Sprintf(`<c s="%d"><v>%v</v></c>`, style, value) }
func typed(kind, value string) string    { return `<c t="` + kind + `"><v>` + value + `</v></c>` }
func formula(value string) string        { return `<c><f>1+1</f><v>` + value + `</v></c>` }

// oneColumn reads cells below a name, in a workbook with styles.
func oneColumn(t *testing.T, settings string, options Options, cells ...string) *Table {
	sheet := grid("a / " + strings.Join(cells, " / "))
	table, err := read("a.xlsx", book{sheets: []string{sheet}, settings: settings, styles: styles}.zip(), options)
	require.NoError(t, err)
	return table
}

func TestSheetsAreReadAsLaidOut(t *testing.T) {
	const plain = "a|b / 1|2 / 3|4"
	hiddenRow := strings.Replace(grid(plain), "<row><c><v>3", `<row hidden="true"><c><v>3`, 1)
	checkReadings(t, "a.xlsx", map[string]reading{
		"merged down":   {oneSheet(grid("a|b / 1|2 / |4", "A2:A3")), "a|b / 1|2 / 1|4", "1 of 2 rows take"},
		"tall records":  {oneSheet(grid("a|b / 1|2 / | / 3|4", "A2:A3", "B2:B3")), plain, ""},
		"tall names":    {oneSheet(grid("a|b / | / 1|2 / 3|4", "A1:A2", "B1:B2")), plain, ""},
		"wide names":    {oneSheet(grid("a||b / 1||2", "A1:B1", "A2:B2")), "a|2|b / 1|1|2", ""},
		"merged title":  {oneSheet(grid("Trial / "+plain, "A1:B1")), plain, "line 2"},
		"merged remark": {oneSheet(grid("a|b / lost / 1|2", "A2:B2")), "a|b / lost| / 1|2", ""},
		"name groups": {
			oneSheet(grid("id|old||new||y / |a|b|a|c| / 1|2|3|4|5|6", "A1:A2", "B1:C1", "D1:E1", "F1:F2")),
			"id|old a|b|new a|c|y / 1|2|3|4|5|6", "line 2",
		},
		"a year as title":   {oneSheet(grid("2024 / "+plain, "A1:B1")), plain, "line 2"},
		"names on two rows": {oneSheet(grid("id|dose||y / |a|b / 1|2|3|4", "B1:C1")), "id|a|b|y / 1|2|3|4", "line 2"},
		"years": {
			oneSheet(grid("id|sales||y / |2019|2020| / 1|2|3|4", "A1:A2", "B1:C1", "D1:D2")),
			"id|2019|2020|y / 1|2|3|4", "line 2",
		},
		"side note":     {oneSheet(grid("a|b / 1|2||see / 3|4||7")), plain, "right of column 2"},
		"footnote":      {oneSheet(grid(plain + " / Source: us")), plain, "from 4 on"},
		"hidden row":    {oneSheet(hiddenRow), plain, "1 of 2 rows are hidden"},
		"hidden column": {oneSheet(`<cols><col min="2" max="9" hidden="1"/></cols>` + grid(plain)), plain, ": 2 (b)"},
		"empty sheet":   {book{sheets: []string{grid("|"), grid(plain)}}.zip(), plain, ""},
		"hidden sheet":  {book{sheets: []string{grid("z / 9"), grid(plain)}, hidden: 1}.zip(), plain, "over (S1)"},
		"long name":     {book{sheets: []string{grid(plain)}, suffix: strings.Repeat(" long", 9)}.zip(), plain, ""},
		"only hidden":   {book{sheets: []string{grid(plain), ""}, hidden: 1}.zip(), plain, ""},
		"strings": {
			book{
				sheets: []string{grid(typed("s", "1") +
					`|<c t="inlineStr"><is><r><t>b</t></r><r><t>c</t></r></is></c>` +
					" / <x:c><x:v>1<!-- and --><![CDATA[2]]></x:v></x:c>|p_x000A_&lt;_x005F_x0041_")},
				texts: `<si/><si><r><rPr><b/></rPr><t>R&amp;</t></r><r><t>D</t></r><rPh><t>sound</t></rPh></si>`,
			}.zip(),
			"R&D|bc / 12|p\n<_x0041_", "",
		},
	})
}

func TestDoubtfulWorkbooksAreRefused(t *testing.T) {
	checkRefusals(t, "a.xlsx", map[string]string{
		`sheets S1, S2; name one`:    book{sheets: []string{grid("a / 1"), grid("b / 2")}}.zip(),
		`no shared string "3"`:       oneSheet(grid("a / " + typed("s", "3"))),
		`out of order`:               oneSheet(grid(`a|b / 1|<c r="A2"><v>2</v></c>`)),
		`column number must be`:      oneSheet(grid(`a / <c r="XFE2"><v>2</v></c>`)),
		`XML syntax error`:           oneSheet(grid("a / <c><v>1")),
		`not a workbook .* password`: "a,b\n1,2\n",
	})
	_, err := read("a.xlsx", oneSheet(grid("a|b / 1|2|3 / 2|4|5")), Options{Header: 1})
	require.ErrorContains(t, err, "a.xlsx:2: column 3: most rows have a value here but the column has no name")
}

func TestANumberMergedAcrossColumnsIsInDoubt(t *testing.T) {
	for _, sheet := range []string{grid("a|b / 1| / 3|4", "A2:B2"), grid("a|b / 1|2 / 3|4", "B2:B3")} {
		table, err := read("a.xlsx", oneSheet(sheet), Options{})
		require.NoError(t, err)
		require.NoError(t, table.Use([]int{0}))
		require.ErrorContains(t, table.Use([]int{1}), "unmerge it")
	}
}

func TestDatesAreTheSameDaysInEveryForm(t *testing.T) {
	const from1904 = `<workbookPr date1904="1"/>`
	iso := []string{typed("d", "2024-01-01"), typed("d", "2024-01-01T12:00:00.000Z"), typed("d", "06:00:00")}
	for _, table := range []*Table{
		oneColumn(t, "", Options{}, styled(2, 45292), styled(3, 45292.5), styled(4, 0.25)),
		oneColumn(t, from1904, Options{}, styled(2, 43830), styled(3, 43830.5), styled(4, 0.25)),
		oneColumn(t, from1904, Options{}, "45292", "45292.5", styled(1, 0.25)),
		oneColumn(t, "", Options{}, iso...),
		oneColumn(t, from1904, Options{}, iso...),
	} {
		days, err := numbersOf(table, 0)
		require.NoError(t, err)
		require.Equal(t, []float64{45292, 45292.5, 0.25}, days[0])
	}
	require.Equal(t, []string{"1", "59", "61"},
		[]string{daysOfISO("1900-01-01"), daysOfISO("1900-02-28"), daysOfISO("1900-03-01")})
}

func TestTextsFollowFormatsThatKeepNumbersApart(t *testing.T) {
	for want, cells := range map[string][]string{
		"007|2024-01-01|x": {styled(5, 7), styled(3, 45292), "x"},
		"0.6|1.2|0.6":      {styled(1, 0.6), styled(1, 1.2), styled(1, 0.6)},
		"7|7":              {styled(5, 7), "7"},
		"0.3|0.3":          {"0.30000000000000004", "0.3"},
		"TRUE|FALSE":       {typed("b", "1"), typed("b", "0")},
		"9007199254740993": {"9007199254740993"},
	} {
		require.Equal(t, want, strings.Join(oneColumn(t, "", Options{}, cells...).Texts(0), "|"))
	}
}

func TestBooleansAndErrorsAmongNumbers(t *testing.T) {
	cells := []string{typed("b", "1"), typed("b", "0"), typed("e", "#N/A"), typed("e", "#NEW")}
	_, err := numbersOf(oneColumn(t, "", Options{}, cells...), 0)
	require.ErrorContains(t, err, `a.xlsx:5: column 1 (a): "#NEW" is a spreadsheet's error value`)
	numbers, err := numbersOf(oneColumn(t, "", Options{Missing: []string{"#NEW"}}, cells...), 0)
	require.NoError(t, err)
	require.Equal(t, "[1 0 NaN NaN]", fmt.Sprint(numbers[0]))
}

func TestWhichSavedValuesOfFormulasAreTrusted(t *testing.T) {
	const requested = `<calcPr fullCalcOnLoad="1"/>`
	for _, c := range []struct {
		settings, cell, refusal string
	}{
		{"", formula("0"), ""},
		{requested, formula("2"), ""},
		{requested, "0", ""},
		{`<calcPr calcMode="manual"/>`, formula("0"), ""},
		{"", `<c t="str"><f>""</f><v></v></c>`, ""},
		{requested, formula("0"), "never computed"},
		{requested, formula("0") + " / " + formula("2"), "never computed"},
		{`<calcPr calcCompleted="0"/>`, formula("2"), "without recalculating"},
		{`<calcPr calcMode="manual" calcOnSave="0"/>`, formula("2"), "without recalculating"},
	} {
		err := oneColumn(t, c.settings, Options{}, "5", c.cell).Use([]int{0})
		if c.refusal == "" {
			require.NoError(t, err, c)
		} else {
			require.Regexp(t, "a.xlsx:3: .*"+c.refusal+".*--formulas saved", err)
		}
		require.NoError(t, oneColumn(t, c.settings, Options{SavedFormulas: true}, "5", c.cell).Use([]int{0}))
	}
	for _, cell := range []string{formula(""), `<c t="str"><f>1+1</f></c>`} {
		table := oneColumn(t, "", Options{SavedFormulas: true}, "5", cell)
		require.ErrorContains(t, table.Use([]int{0}), "without a saved value")
	}

	sheet := grid(`a|b / <c><f t="array" ref="A2:B3">X</f><v>0</v></c>|0 / 0|0`) + `<sheetCalcPr fullCalcOnLoad="1"/>`
	table, err := read("a.xlsx", oneSheet(sheet), Options{})
	require.NoError(t, err)
	require.ErrorContains(t, table.Use([]int{1}), "never computed")
}

func FuzzWorkbook(f *testing.F) {
	const texts = "<si><r><t>a_x000A_&amp;</t></r></si>"
	f.Add(grid("id|g| / |a|b / 1|2| / |3|4", "A1:A2", "B1:C1", "A3:A4", "B3:C3"), "", "", "")
	f.Add(grid(typed("s", "0")+" / "+styled(3, 4)+" / "+typed("d", "2024-01-01")+" / "+formula("0")),
		`<workbookPr date1904="1"/><calcPr fullCalcOnLoad="1"/>`, texts, styles)
	f.Add(`<cols><col min="1" max="1" hidden="1"/></cols>`+grid(`a|b / 1|<c r="D2"><f t="array" ref="D2:E3"/></c>`),
		"", "", "")
	f.Fuzz(func(t *testing.T, sheet, settings, texts, styles string) {
		b := book{sheets: []string{sheet}, settings: settings, texts: texts, styles: styles}
		table, err := read("a.xlsx", b.zip(), Options{})
		if err == nil {
			exercise(t, table)
		}
	})
}
