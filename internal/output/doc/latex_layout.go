package doc

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"
)

// Sizes that stay on the paper in the standard classes at 10 to 12 points. Widths are in
// digits of the table's font, and heights in its lines.
const (
	latexPageWidth = 96.0
	latexColumnGap = 1.4
	latexPageLines = 40
	// latexColumnWidth is that of one column of two, which is about 3.2 inches at 10 points.
	latexColumnWidth = 54.0
	// latexTextWidth is that of a caption or a note, which keep within the margins.
	latexTextWidth = 60.0
	// A longer word may break, and a longer note becomes several paragraphs.
	latexWordWidth      = 30.0
	latexParagraphWidth = 30 * latexTextWidth
	// scriptsizeGain is how much more fits across the page in the smaller font.
	scriptsizeGain = 1.12

	// A title or a heading that is longer than this is given in full in a note.
	latexTitleWidth   = 6 * latexTextWidth
	latexHeadingLines = 6
	latexGroupWidth   = 30.0
)

// latexCellWidths are tried in turn until the table fits across the page.
var latexCellWidths = []float64{latexPageWidth, 60, 45, 36, 28}

// latexTable is a section whose cells are broken into lines.
type latexTable struct {
	Section
	latexEngine
	title, size string
	header      [][]string   // by column
	rows        [][][]string // by row and column
	widths      []float64    // of each column, with its gap
	pageWidth   float64
	// clipped holds the full text of whatever was too long to repeat on each piece.
	clipped []string
}

// latexPiece is the part of a table that makes one float.
type latexPiece struct {
	columns []int
	lines   []latexLine
	height  int
}

type latexLine struct {
	row    int
	fields []string
}

func (e latexEngine) newTable(s Section) (t latexTable) {
	for _, cellWidth := range latexCellWidths {
		t = e.wrappedTable(s, cellWidth)
		if floats.Sum(t.widths) <= t.pageWidth {
			break
		}
	}
	return t
}

func (e latexEngine) wrappedTable(s Section, cellWidth float64) latexTable {
	t := latexTable{Section: s, latexEngine: e, size: `\footnotesize`, pageWidth: latexPageWidth}
	t.widths = make([]float64, len(s.Header))
	t.title = s.Title
	if !s.authored {
		t.title = t.clip(s.Title, latexTitleWidth, 1)[0]
	}
	for column, heading := range s.Header {
		t.header = append(t.header, t.clip(heading, cellWidth, latexHeadingLines))
		t.widen(column, t.header[column])
	}
	for _, row := range s.Rows {
		cells := make([][]string, len(s.Header))
		for column, text := range row {
			cells[column] = t.wrap(text, cellWidth)
			t.widen(column, cells[column])
		}
		t.rows = append(t.rows, cells)
	}
	if s.Groups != nil {
		t.size = `\scriptsize`
		t.pageWidth *= scriptsizeGain
		t.fitGroups()
	}
	return t
}

func (t *latexTable) widen(column int, lines []string) {
	for _, line := range lines {
		t.widths[column] = max(t.widths[column], t.width(line)+latexColumnGap)
	}
}

// fitGroups widens the last column of a group whose title is wider than the group, as TeX does.
func (t *latexTable) fitGroups() {
	groups := t.groups()
	t.Groups = nil
	for _, g := range groups {
		title := t.clip(g.Title, latexGroupWidth, 1)[0]
		t.Groups = append(t.Groups, slices.Repeat([]string{title}, g.Columns)...)
		widths := t.widths[g.First:][:g.Columns]
		widths[g.Columns-1] += max(0, t.width(title)+latexColumnGap-floats.Sum(widths))
	}
}

// clip wraps text into at most so many lines.
func (t *latexTable) clip(text string, width float64, most int) []string {
	lines := t.wrap(text, width)
	if len(lines) > most {
		lines = lines[:most]
		lines[most-1] += "…"
		t.clipped = append(t.clipped, "In full: "+text)
	}
	return lines
}

// pieces keeps the lines of a row together, unless they fill a page alone.
func (t latexTable) pieces() (pieces []latexPiece) {
	for _, columns := range t.bands() {
		empty := latexPiece{columns: columns}
		empty.height = 2*len(t.wrap(t.title, latexTextWidth)) + len(latexLines(t.header, columns))
		if t.Groups != nil {
			empty.height++
		}
		piece := empty
		for row, cells := range t.rows {
			lines := latexLines(cells, columns)
			for i, fields := range lines {
				needed := 1
				if i == 0 {
					needed = len(lines)
				}
				if piece.lines != nil && piece.height+needed > latexPageLines {
					pieces = append(pieces, piece)
					piece = empty
				}
				piece.lines = append(piece.lines, latexLine{row, fields})
				piece.height++
			}
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// bands shares out the columns of a table that is too wide. Each band repeats the leading
// ones that name the rows, as far as they leave it half the page.
func (t latexTable) bands() (bands [][]int) {
	naming := 1
	for naming < t.TextColumns && floats.Sum(t.widths[:naming+1]) <= t.pageWidth/2 {
		naming++
	}
	var names []int
	for column := range naming {
		names = append(names, column)
	}
	band := slices.Clone(names)
	for column := naming; column < len(t.widths); column++ {
		if len(band) > naming && floats.Sum(picked(t.widths, band))+t.widths[column] > t.pageWidth {
			bands = append(bands, band)
			band = slices.Clone(names)
		}
		band = append(band, column)
	}
	return append(bands, band)
}

// latexLines sets some wrapped cells side by side.
func latexLines(cells [][]string, columns []int) (lines [][]string) {
	for i, column := range columns {
		for k, text := range cells[column] {
			if k == len(lines) {
				lines = append(lines, make([]string, len(columns)))
			}
			lines[k][i] = text
		}
	}
	return lines
}

// paragraphs breaks any note that is longer than a page.
func (e latexEngine) paragraphs(notes []string) (paragraphs []string) {
	for _, note := range notes {
		paragraphs = append(paragraphs, e.wrap(note, latexParagraphWidth)...)
	}
	return paragraphs
}

// fitting counts the leading paragraphs that fit in so many lines.
func (e latexEngine) fitting(paragraphs []string, lines int) int {
	for i, text := range paragraphs {
		lines -= len(e.wrap(text, latexTextWidth))
		if lines < 0 {
			return i
		}
	}
	return len(paragraphs)
}

func (e latexEngine) wrap(text string, width float64) []string {
	return Wrap(text, width, " ,;:/_", e.runeWidth)
}

func (e latexEngine) width(text string) (width float64) {
	for _, r := range text {
		width += e.runeWidth(r)
	}
	return width
}

// runeWidth follows Computer Modern, and errs towards the wide.
func (e latexEngine) runeWidth(r rune) float64 {
	const codeWidth = 10 // as in [U+4E2D]
	if formula, ok := e.maths.Formula(r); ok {
		return digitsPerEm * float64(formula.Width)
	}
	switch {
	case strings.ContainsRune(" .,:;'!()[]-ijlft", r):
		return 0.75
	case strings.ContainsRune("MW—…", r):
		return 2.1
	case strings.ContainsRune("mw%&#@+=<>", r) || unicode.IsUpper(r) && r < utf8.RuneSelf:
		return 1.7
	case r < utf8.RuneSelf || r == '–':
		return 1.05
	case isKnownToLatex(r):
		return 1.7
	case !e.native:
		return codeWidth
	default:
		return 2.1
	}
}

func picked[T any](values []T, indices []int) []T {
	chosen := make([]T, len(indices))
	for i, index := range indices {
		chosen[i] = values[index]
	}
	return chosen
}
