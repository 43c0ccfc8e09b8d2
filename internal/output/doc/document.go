// Package doc is documents and their renderers. It knows nothing of estimators.
//
// A [Document] is titled tables with notes, in plain text. [Document.Write] renders it as text,
// Markdown or LaTeX, and a [Page] as HTML. The rest helps with numbers, CSV and JSON.
package doc

import (
	"io"
	"strings"
	"unicode"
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
}

// Write renders the document as a Table, Markdown or Latex.
func (d Document) Write(out io.Writer, format string) error {
	renderers := map[string]func(Section) (string, error){
		Table:    renderText,
		Markdown: renderMarkdown,
		Latex:    renderLatex,
	}
	render := renderers[format]
	for i, section := range d {
		text, err := render(section)
		if err != nil {
			return err
		}
		if i > 0 {
			text = "\n" + text
		}
		if _, err := io.WriteString(out, text); err != nil {
			return err
		}
	}
	return nil
}

// NotesOnly is what a format without room for notes leaves out.
func (d Document) NotesOnly() (notes Document) {
	for _, section := range d {
		if len(section.Notes) > 0 {
			notes = append(notes, Section{Title: section.Title, Notes: section.Notes})
		}
	}
	return notes
}

// Note adds a remark.
func (s *Section) Note(text string) { s.Notes = append(s.Notes, Note{Text: text}) }

// Remarks is a section of notes alone.
func Remarks(texts ...string) (s Section) {
	for _, text := range texts {
		s.Note(text)
	}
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
