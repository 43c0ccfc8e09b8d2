package study

import (
	"cmp"

	"github.com/unshuffle/unshuffle/internal/setting"
)

// Table is a table that a study writes to a file, as it was written.
type Table struct {
	File, By, Metric setting.Value
	Captions
}

// Captions are the words that an author sets around tables.
type Captions struct {
	Caption, Label, NoNotes setting.Value
}

// Options lists their settings.
func (c *Captions) Options() []setting.Option {
	return setting.Under(setting.OutputGroup,
		setting.Written(&c.Caption, "caption", "", "`text` above the table, with any TeX maths between $ signs"),
		setting.Written(&c.Label, "label", "", "the `key` by which LaTeX refers to the table, such as tab:recovery"),
		setting.Written(&c.NoNotes, "no_notes", "", "print the notes apart from the table").As(setting.Switch),
	)
}

func (n node) table() (table Table, err error) {
	options := append([]setting.Option{
		setting.Written(&table.File, "file", "", ""), setting.Written(&table.By, "by", "", ""),
		setting.Written(&table.Metric, "metric", "", ""),
	}, table.Options()...)
	fields, err := n.fields(setting.Names(options))
	for _, field := range fields {
		err = cmp.Or(err, field.set(options))
	}
	if err != nil {
		return table, err
	}
	if !table.File.IsSet() {
		return table, n.errorf("a table needs a file, such as recovery.tex")
	}
	table.File = n.fromFile(table.File)
	table.Metric.Text = setting.UsualSpelling(table.Metric.Text, builtinMetrics())
	return table, nil
}
