// Package doc is documents and their renderers. It knows nothing of estimators.
//
// A [Document] is titled tables with notes, in plain text. [Document.Write] renders it as text,
// Markdown or LaTeX, and a [Page] as HTML. Start at [Output], which holds a result's document
// beside its CSV and JSON forms.
package doc

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/unshuffle/unshuffle/internal/output/tex"
)

// Document is what the formats for people share: titled tables with notes. All
// its text is plain; each format escapes what it must.
type Document []Section

// Section may lack any of its parts.
type Section struct {
	Title  string
	Header []string
	// Groups, unless nil, has a heading above each of Header's. Equal neighbours join.
	Groups []string
	Rows   [][]string
	// Best marks the entries that LaTeX and HTML set in bold.
	Best map[Entry]bool
	// TextColumns is how many leading columns are aligned left.
	TextColumns int
	Notes       []Note

	// label is the key by which a LaTeX document refers to the table.
	label string
	// maths has the texts in which LaTeX sets what stands between $ signs.
	maths *tex.Maths
	// authored means that the title is an author's caption, which is never cut.
	authored bool
}

// Entry is a place in a table.
type Entry struct {
	Row, Column int
}

type group struct {
	Title          string
	First, Columns int
}

func (s Section) groups() (groups []group) {
	for column, title := range s.Groups {
		if column == 0 || title != s.Groups[column-1] {
			groups = append(groups, group{Title: title, First: column})
		}
		groups[len(groups)-1].Columns++
	}
	return groups
}

// Note is a remark, perhaps followed by lines to show as they are.
type Note struct {
	Text     string
	Verbatim []string
	// OnBold marks a note that explains bold type. Formats without that leave it out.
	OnBold bool
}

// Write renders the document as a Table, Markdown or Latex.
func (d Document) Write(out io.Writer, format string) error {
	render := map[string]func(Section) string{Table: renderText, Markdown: renderMarkdown, Latex: renderLatex}[format]
	var texts []string
	for _, section := range d {
		if format != Latex {
			section.Notes = section.plainNotes()
		} else if err := section.maths.Check(section.texts()...); err != nil {
			return err
		}
		texts = append(texts, render(section))
	}
	_, err := io.WriteString(out, strings.Join(texts, "\n"))
	return err
}

func (s Section) plainNotes() []Note {
	return slices.DeleteFunc(slices.Clone(s.Notes), func(n Note) bool { return n.OnBold })
}

// NotesOnly is what a format without room for notes leaves out.
func (d Document) NotesOnly() (notes Document) {
	for _, section := range d {
		if len(section.plainNotes()) > 0 {
			notes = append(notes, Section{Title: section.Title, Notes: section.Notes})
		}
	}
	return notes
}

// Note adds remarks.
func (s *Section) Note(texts ...string) {
	for _, text := range texts {
		s.Notes = append(s.Notes, Note{Text: text})
	}
}

// Remarks is a section of notes alone.
func Remarks(texts ...string) (s Section) {
	s.Note(texts...)
	return s
}

// Printable keeps a plugin's text from breaking lines or steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func mapped(texts []string, f func(string) string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = f(text)
	}
	return out
}
