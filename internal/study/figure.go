package study

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/unshuffle/unshuffle/internal/setting"
	"github.com/unshuffle/unshuffle/internal/system"
)

// Figure is a figure's settings as they were written. Lists are joined with commas.
type Figure struct {
	File, Plot, Metric, Against, Lines, Log, Title setting.Value
	Size, XLabel, YLabel, NoCaption, Intervals     setting.Value
	Legend, Highlight                              setting.Value
}

// Options lists its settings under their keys in a study file.
func (f *Figure) Options() []setting.Option {
	return []setting.Option{
		setting.Written(&f.File, "file", "", "draw this `file`: .svg, .pdf or .png, with its data beside it as .csv"),
		setting.Written(&f.Plot, "plot", "curve", "`kind` of figure: curve, phase (two parameters), time or trace"),
		setting.Written(&f.Metric, "metric", "", ""),
		setting.Written(&f.Against, "against", "", "the figure's `parameter`: of the data, of an estimator, "+
			"a ratio such as n/p, or logdet (default: the one with most values)").As(setting.Several),
		setting.Written(&f.Lines, "lines", "",
			"`parameters` to draw as lines; the others that vary make panels").As(setting.Several),
		setting.Written(&f.Log, "log", "", "`axes` on a log scale: x, y or x,y").As(setting.Several),
		setting.Written(&f.Intervals, "intervals", "auto",
			"`how` to draw them: bands, bars, none, or auto (bands for a few lines)"),
		setting.Written(&f.Size, "size", "",
			"the figure's `size`, such as 3.5x2.5in or 85x60mm (default: to suit its panels)"),
		setting.Written(&f.Legend, "legend", "below", "its `place`: below, above, right, none, "+
			"or inside at top-left, top-right, bottom-left or bottom-right"),
		setting.Written(&f.Highlight, "highlight", "", "draw the estimator with this `label` on top, and heavier"),
		setting.Written(&f.Title, "title", "", "`text` above the figure, with any TeX maths between $ signs"),
		setting.Written(&f.XLabel, "x_label", "", "`text` on the horizontal axis"),
		setting.Written(&f.YLabel, "y_label", "", "`text` on the vertical axis"),
		setting.Written(&f.NoCaption, "no_caption", "",
			"leave out the line of settings above the figure").As(setting.Switch),
	}
}

// Flags is Options for a command, whose own flag names the metric.
func (f *Figure) Flags() []setting.Option {
	options := f.Options()
	setting.Find(options, "file").Name = "figure"
	return slices.DeleteFunc(options, func(o setting.Option) bool { return o.Name == "metric" })
}

// Described returns a setting other than the file and the metric, if any is set.
func (f Figure) Described() setting.Value {
	return cmp.Or(f.Plot, f.Against, f.Lines, f.Log, f.Title, f.Size, f.XLabel, f.YLabel, f.NoCaption, f.Intervals,
		f.Legend, f.Highlight)
}

func (n node) figure() (figure Figure, err error) {
	options := figure.Options()
	fields, err := n.fields(setting.Names(options))
	for _, field := range fields {
		err = cmp.Or(err, field.set(options))
	}
	if err != nil {
		return figure, err
	}
	if !figure.File.IsSet() {
		return figure, n.errorf("a figure needs a file, such as recovery.svg")
	}
	figure.File = n.fromFile(figure.File)
	return figure, nil
}

// fromFile makes a path start from the study file's folder.
func (n node) fromFile(path setting.Value) setting.Value {
	return path.WithText(system.Resolve(filepath.Dir(n.file), path.Text))
}
