package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
)

// Page is a report in one file that loads nothing else.
type Page struct {
	Title      string
	Results    summary.Report
	Figures    []PageFigure
	Claims     Document
	Provenance Document
}

// PageFigure is a drawing with its numbers.
type PageFigure struct {
	Caption  string
	SVG, CSV []byte
}

//go:embed page.html
var pageSource string

// Write writes the page as HTML.
func (p Page) Write(out io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"best": func(s Section, row, column int) bool { return s.Best[Entry{row, s.Header[column]}] },
		"data": func(mediaType string, content []byte) template.URL {
			return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content))
		},
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(out, struct {
		Page
		Tables, Failures Document
	}{p, explainBold(layout(p.Results)), failures(p.Results)})
}

// failures gathers what the tables' notes scatter.
func failures(r summary.Report) Document {
	s := Section{Header: []string{"estimator", "cell", "cause", "first message", "failed trials"}, TextColumns: 4}
	for _, b := range r.Blocks {
		for _, row := range b.Rows {
			for _, f := range row.Failures {
				s.Rows = append(s.Rows, []string{row.Label, b.Cell.String(), f.Cause, f.Message, Count(f.Count, "trial")})
			}
		}
	}
	if s.Rows == nil {
		return Document{{Notes: []Note{{Text: "No fit failed."}}}}
	}
	return Document{s}
}
