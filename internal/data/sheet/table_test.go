package sheet

import (
	"archive/zip"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func read(name, content string, options Options) (*Table, error) {
	return parse(name, strings.NewReader(content), len(content), options)
}

// dump has the names and then each row, with bars between cells and slashes between rows.
func dump(t *Table) string {
	lines := []string{strings.Join(t.Names, "|")}
	for _, row := range t.Rows {
		var cells []string
		for column := range t.Names {
			cells = append(cells, row.cell(column))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, " / ")
}

// numbersOf reads columns as a fit does.
func numbersOf(t *Table, columns ...int) ([][]float64, error) {
	if err := t.Use(columns); err != nil {
		return nil, err
	}
	return t.Numbers(columns, func(int) string { return "" })
}

// reading is a file, the table that it holds, and part of a note that must come with it.
type reading struct{ content, want, note string }

func checkReadings(t *testing.T, file string, readings map[string]reading) {
	for name, r := range readings {
		t.Run(name, func(t *testing.T) {
			got, err := read(file, r.content, Options{})
			require.NoError(t, err)
			require.Equal(t, r.want, dump(got))
			require.Contains(t, strings.Join(got.Notes, "\n"), r.note)
		})
	}
}

// checkRefusals takes contents by a pattern for their message.
func checkRefusals(t *testing.T, file string, refusals map[string]string) {
	for message, content := range refusals {
		_, err := read(file, content, Options{})
		require.Error(t, err, message)
		require.Regexp(t, message, err.Error())
	}
}

// exercise asks of a table all that a fit might, and checks what must hold for any file.
func exercise(t *testing.T, table *Table) {
	require.NotEmpty(t, table.Rows)
	require.NotEmpty(t, table.Names)
	for i, row := range table.Rows {
		require.LessOrEqual(t, row.width(), len(table.Names))
		require.True(t, i == 0 || row.Line > table.Rows[i-1].Line)
	}
	for column := range min(len(table.Names), 8) {
		require.Len(t, table.Texts(column), len(table.Rows))
		numbers, err := numbersOf(table, column)
		if err != nil {
			continue
		}
		for row, value := range numbers[0] {
			require.Equal(t, table.Missing(row, column), math.IsNaN(value))
			require.False(t, math.IsInf(value, 0))
		}
	}
}

// book is the parts of a workbook, each without its root element.
type book struct {
	sheets []string
	// hidden is the number of a hidden sheet, from 1.
	hidden                  int
	settings, texts, styles string
	// suffix ends each sheet's name.
	suffix string
}

func (b book) zip() string {
	const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	link := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, id, office, kind, target)
	}
	root := func(name, content string) string {
		const main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
		return fmt.Sprintf(`<%s xmlns="%s" xmlns:x="%[2]s" xmlns:r="%s">%s</%[1]s>`, name, main, office, content)
	}
	parts := map[string]string{"xl/sharedStrings.xml": root("sst", b.texts), "xl/styles.xml": root("styleSheet", b.styles)}
	links := link("t", "sharedStrings", "sharedStrings.xml") + link("s", "styles", "/xl/styles.xml")
	tabs := ""
	for i, sheet := range b.sheets {
		name := fmt.Sprint("S", i+1)
		state := map[bool]string{true: "hidden", false: "visible"}[i+1 == b.hidden]
		parts["xl/"+name+".xml"] = root("worksheet", sheet)
		links += link(name, "worksheet", name+".xml")
		tabs += fmt.Sprintf(`<sheet name="%s" sheetId="%d" state="%s" r:id="%s"/>`, name+b.suffix, i+1, state, name)
	}
	const relationships = `<Relationships
		xmlns="http://schemas.openxmlformats.org/package/2006/relationships">%s</Relationships>`
	parts["_rels/.rels"] = fmt.Sprintf(relationships, link("w", "officeDocument", "xl/workbook.xml"))
	parts["xl/_rels/workbook.xml.rels"] = fmt.Sprintf(relationships, links)
	parts["xl/workbook.xml"] = root("workbook", b.settings+"<sheets>"+tabs+"</sheets>")
	var content strings.Builder
	archive := zip.NewWriter(&content)
	for name, part := range parts {
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		fmt.Fprintf(file, `<?xml version="1.0"?>%s`, part)
	}
	archive.Close()
	return content.String()
}

func oneSheet(sheet string) string { return book{sheets: []string{sheet}}.zip() }

// grid is the inverse of dump, as a sheet's XML. A cell may also be given as XML.
func grid(rows string, merges ...string) string {
	var sheet strings.Builder
	sheet.WriteString("<sheetData>")
	for row := range strings.SplitSeq(rows, " / ") {
		sheet.WriteString("<row>")
		for cell := range strings.SplitSeq(row, "|") {
			_, err := strconv.ParseFloat(cell, 64)
			switch {
			case strings.HasPrefix(cell, "<"):
				sheet.WriteString(cell)
			case err == nil:
				sheet.WriteString("<c><v>" + cell + "</v></c>")
			default:
				sheet.WriteString(`<c t="inlineStr"><is><t>` + cell + "</t></is></c>")
			}
		}
		sheet.WriteString("</row>")
	}
	sheet.WriteString("</sheetData><mergeCells>")
	for _, merged := range merges {
		sheet.WriteString(`<mergeCell ref="` + merged + `"/>`)
	}
	return sheet.String() + "</mergeCells>"
}
