package sheet

import "fmt"

// MaxBytes is the largest file, and the most that a workbook may unpack to.
const MaxBytes = 256 << 20

// Each limit is checked before the memory that it guards is taken.
const (
	maxCells = 30_000_000
	// maxPaddedCells also counts the empty cells that end lines of text.
	maxPaddedCells = 2 * maxCells
	// maxColumns leaves room for a genome's markers.
	maxColumns = 1 << 20
	// maxBlankRows is four times what a spreadsheet can pad a file with.
	maxBlankRows = 4 * sheetRows
	// maxSheetCells is about what fits in MaxBytes, since a spreadsheet spends over 25 bytes on a cell.
	maxSheetCells = 10_000_000
	// maxMergedCells covers two merged columns of a full sheet.
	maxMergedCells = 2 * sheetRows
	// maxSheets is more than can be read within MaxBytes, and maxStyles is four times what Excel allows.
	maxSheets = MaxBytes / partOverhead
	maxStyles = 1 << 18
	// maxCustomFormats is thirty times what Excel allows.
	maxCustomFormats = 1 << 13
	// maxTextBytes bounds a text that has to be copied to undo its escapes.
	maxTextBytes = 16 << 20
	// maxNameBytes and maxNumberBytes bound the work on one text that a workbook repeats in many cells.
	maxNameBytes   = 2000
	maxNumberBytes = 1000

	// sheetRows and sheetColumns are the size of Excel's grid.
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
)

const keepLess = "keep only the columns that you need"

var (
	errTooLarge       = overLimit("a data file, once unpacked, may have at most %d MiB", MaxBytes>>20, keepLess)
	errTooManyCells   = overLimit("a data file may have at most %d million cells", maxCells/1_000_000, keepLess)
	errTooWide        = overLimit("a row may have at most %d cells", maxColumns, keepLess)
	errSheetTooFull   = overLimit("a workbook may have at most %d million values", maxSheetCells/1_000_000, keepLess)
	errTooBlank       = overLimit("a data file may have at most %d empty rows", maxBlankRows, "remove them")
	errTooMerged      = overLimit("merged ranges may cover at most %d cells", maxMergedCells, "unmerge them")
	errTooManySheets  = overLimit("a workbook may have at most %d sheets", maxSheets, "save the one you need as CSV")
	errTextTooLong    = overLimit("a cell may have at most %d MiB", maxTextBytes>>20, "shorten it")
	errTooManyFormats = overLimit("a workbook may have at most %d formats", maxCustomFormats, "save the sheet as CSV")
	errTooManyStyles  = overLimit("a workbook may have at most %d styles", maxStyles, "save the sheet as CSV")
)

// limitError tells a file that is too large from one that is damaged.
type limitError string

func (e limitError) Error() string { return string(e) }

func overLimit(format string, limit int, wayOut string) error {
	return limitError(fmt.Sprintf(format, limit) + "; " + wayOut)
}
