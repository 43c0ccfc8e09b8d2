package show

import (
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/output/doc"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/tex"
	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/study"
)

// tableFormats has the format of a study's table, by its file's extension.
var tableFormats = map[string]string{".tex": doc.Latex, ".md": doc.Markdown, ".txt": doc.Table}

var latexLabel = regexp.MustCompile(`^[a-zA-Z0-9:._/+-]+$`)

// CheckCaptions refuses a caption or a label that LaTeX could not take.
func CheckCaptions(c study.Captions) error {
	if c.Label.IsSet() && !latexLabel.MatchString(c.Label.Text) {
		return c.Label.Errorf("a table's label has only letters, digits and : . _ / + -, as in tab:recovery")
	}
	_, err := omitsNotes(c)
	return cmp.Or(err, tex.Check(c.Caption))
}

func omitsNotes(c study.Captions) (bool, error) {
	word, err := c.NoNotes.Or("no_notes", "false").OneOf("true", "false")
	return word == "true", err
}

// Captioned takes captions that have been checked, and the names of a study, which may hold maths.
func Captioned(output doc.Output, c study.Captions, names []setting.Value) doc.Output {
	apart, _ := omitsNotes(c)
	output.Captions = doc.Captions{
		Caption: c.Caption.Text, Label: c.Label.Text, NotesApart: apart,
		Maths: tex.Read(append([]setting.Value{c.Caption}, names...)...),
	}
	return output
}

// CheckTables refuses, before any work, a study's tables that could not be written. The report's rows need no values.
func CheckTables(tables []study.Table, planned summary.Report, inputs ...string) error {
	for _, t := range tables {
		var err error
		switch {
		case tableFormat(t) == "":
			err = t.File.Errorf("end the name in .tex, .md or .txt")
		case t.By.IsSet():
			err = figure.CheckTable(t.By, t.Metric, planned)
		case t.Metric.IsSet():
			err = t.Metric.Errorf("this chooses what a table with by shows; add by, or leave this out")
		}
		errFile := app.CheckOutput(t.File.Origin, t.File.Text, inputs...)
		if err := cmp.Or(err, CheckCaptions(t.Captions), errFile); err != nil {
			return err
		}
	}
	return nil
}

func tableFormat(t study.Table) string {
	return tableFormats[strings.ToLower(filepath.Ext(t.File.Text))]
}

// WriteTables writes each of a study's tables to its file.
func WriteTables(a app.App, spec study.Spec, result summary.Report) error {
	for _, t := range spec.Tables {
		output, err := View{By: t.By, Metric: t.Metric}.Output(result)
		if err != nil {
			return err
		}
		output = Captioned(output, t.Captions, spec.Names())
		write := func(out io.Writer) error { return output.Write(out, a.Stderr, tableFormat(t)) }
		if err := app.WriteOutput(t.File.Text, write); err != nil {
			return err
		}
		a.Statusf("wrote %s", t.File.Text)
	}
	return nil
}
