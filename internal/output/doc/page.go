package doc

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
)

// Page is a report in one file that loads nothing else.
type Page struct {
	Title string
	// Lead comes before all else. A page without one starts with links to its chapters.
	Lead     Document
	Figures  []PageFigure
	Chapters []Chapter
}

// Chapter is tables and then figures, under one heading.
type Chapter struct {
	Title   string
	Tables  Document
	Figures []PageFigure
}

// PageFigure is a drawing with its numbers.
type PageFigure struct {
	Caption  string
	SVG, CSV []byte
}

//go:embed page.html
var pageSource string

// Write writes the page as HTML.
func (p Page) Write(out io.Writer) error { return writeHTML(out, "page", p) }

// WriteFragment writes the document as HTML for another's page, such as a notebook.
func (d Document) WriteFragment(out io.Writer) error { return writeHTML(out, "document", d) }

func writeHTML(out io.Writer, name string, content any) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"best":  func(s Section, row, column int) bool { return s.Best[Entry{row, column}] },
		"lower": strings.ToLower,
		"data": func(mediaType string, content []byte) template.URL {
			return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content))
		},
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.ExecuteTemplate(out, name, content)
}
