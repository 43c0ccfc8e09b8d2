package sheet

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// workbook is what the sheets of an .xlsx file share.
type workbook struct {
	file        *excelize.File
	tabs        []tab
	shared      sharedStrings
	from1904    bool
	formats     map[int32]numberFormat
	calculation calculation
	// These count towards maxSheetCells and maxSheetText.
	cells, text int
}

// sharedStrings are the texts that cells refer to by number.
type sharedStrings struct {
	All []struct {
		Markup string `xml:",innerxml"`
	} `xml:"si"`
}

// tab is a sheet that has not been read.
type tab struct {
	name, part string
	hidden     bool
}

func openWorkbook(content string) (*workbook, error) {
	if err := checkUnpackedSize(content); err != nil {
		return nil, err
	}
	// With a lower limit, excelize would copy a large sheet of the user's to a temporary file.
	file, err := excelize.OpenReader(strings.NewReader(content), excelize.Options{UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return nil, err
	}
	b := &workbook{file: file, formats: map[int32]numberFormat{}, calculation: calculationOf(file)}
	if properties := file.WorkBook.WorkbookPr; properties != nil {
		// Dates are converted as they are read, so that is how excelize must show them.
		b.from1904, properties.Date1904 = properties.Date1904, false
	}
	if part := b.part("xl/sharedStrings.xml"); len(part) > 0 {
		if err := xml.Unmarshal(part, &b.shared); err != nil {
			return nil, err
		}
	}
	return b, b.findTabs()
}

// checkUnpackedSize may trust the declared sizes, because archive/zip reads no further.
func checkUnpackedSize(content string) error {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	var size uint64
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, MaxBytes+1)
	}
	if size > MaxBytes {
		return errTooLarge
	}
	return nil
}

// findTabs looks up the part that holds each sheet's markup, which excelize keeps to itself.
func (b *workbook) findTabs() error {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(b.part("xl/_rels/workbook.xml.rels"), &links); err != nil {
		return err
	}
	parts := map[string]string{}
	for _, link := range links.All {
		target := link.Target
		if !path.IsAbs(target) {
			target = path.Join("/xl", target)
		}
		parts[link.ID] = target[1:]
	}
	for _, own := range b.file.WorkBook.Sheets.Sheet {
		hidden := own.State == "hidden" || own.State == "veryHidden"
		b.tabs = append(b.tabs, tab{own.Name, parts[own.ID], hidden})
	}
	return nil
}

func (b *workbook) part(name string) []byte {
	content, _ := b.file.Pkg.Load(name)
	bytes, _ := content.([]byte)
	return bytes
}

// spend counts cells, with the empty ones before a row's last.
func (b *workbook) spend(cells int) error {
	b.cells += cells
	if b.cells > maxSheetCells {
		return errSheetTooFull
	}
	return nil
}

// spendString goes before excelize, which copies a shared string for each cell that refers to it, and reads
// one that does not exist as an empty cell.
func (b *workbook) spendString(number string) error {
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || index >= len(b.shared.All) {
		return fmt.Errorf("there is no shared string %.20q", number)
	}
	b.text += len(b.shared.All[index].Markup)
	if b.text > maxSheetText {
		return errTooMuchText
	}
	return nil
}
