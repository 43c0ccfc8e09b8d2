package sheet

import (
	"fmt"

	"github.com/xuri/excelize/v2"
)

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
	maxBlankRows = 4 * excelize.TotalRows
	// maxSheetCells is about what fits in MaxBytes, since a spreadsheet spends over 25 bytes on a cell.
	maxSheetCells = 10_000_000
	// maxSheetText counts a text as often as cells repeat it.
	maxSheetText = 4 * MaxBytes
	// maxNameBytes and maxNumberBytes bound the work on one text that a workbook repeats in many cells.
	maxNameBytes   = 2000
	maxNumberBytes = 1000
)

const keepLess = "keep only the columns that you need"

var (
	errTooLarge     = overLimit("a data file, once unpacked, may have at most %d MiB", MaxBytes>>20, keepLess)
	errTooManyCells = overLimit("a data file may have at most %d million cells", maxCells/1_000_000, keepLess)
	errTooWide      = overLimit("a row may have at most %d cells", maxColumns, keepLess)
	errSheetTooFull = overLimit("a workbook may have at most %d million cells", maxSheetCells/1_000_000, keepLess)
	errTooMuchText  = overLimit("the cells of a workbook may hold at most %d MiB of text", maxSheetText>>20, keepLess)
	errTooBlank     = overLimit("a data file may have at most %d empty rows", maxBlankRows, "remove them")
)

// limitError tells a file that is too large from one that is damaged.
type limitError string

func (e limitError) Error() string { return string(e) }

func overLimit(format string, limit int, wayOut string) error {
	return limitError(fmt.Sprintf(format, limit) + "; " + wayOut)
}
