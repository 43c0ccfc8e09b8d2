package app

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/study"
)

// FigureOptions lists the settings that a figure of any kind has, but for its metric.
func FigureOptions(f *study.Figure) []Option {
	return []Option{
		{"figure", "", "draw this `file`: .svg, .pdf or .png, with its data beside it as .csv", &f.File},
		{"against", "", "the figure's `parameter`: of the data, of an estimator, a share such as h/n, or logdet " +
			"(default: the one with most values)", &f.Against},
		{"lines", "", "`parameters` to draw as lines; the others that vary make panels", &f.Lines},
		{"log", "", "`axes` on a log scale: x, y or x,y", &f.Log},
		{"intervals", "auto", "`how` to draw them: bands, bars, none, or auto (bands for a few lines)", &f.Intervals},
		{"size", "", "the figure's `size`, such as 3.5x2.5in or 85x60mm (default: to suit its panels)", &f.Size},
		{"title", "", "`text` above the figure", &f.Title},
		{"x-label", "", "`text` on the horizontal axis", &f.XLabel},
		{"y-label", "", "`text` on the vertical axis", &f.YLabel},
		{"no-caption", "false", "leave out the line of settings above the figure", &f.NoCaption},
	}
}

// checkNamed refuses a figure that is described and has no file.
func checkNamed(f study.Figure) error {
	if described := f.Described(); described.IsSet() && !f.File.IsSet() {
		return described.Errorf("this describes a figure; name its file with --figure")
	}
	return nil
}

// checkFigures refuses, before any work, figures that could not be written.
func checkFigures(figures []study.Figure, metrics []*metric.Metric, inputs ...string) (specs []figure.Spec, err error) {
	for _, f := range figures {
		spec, err := figure.NewSpec(figure.Request(f), metrics)
		if err != nil {
			return nil, err
		}
		if err := checkOutput(f.File.Origin, spec.File, inputs...); err != nil {
			return nil, err
		}
		if !replaceable(spec.DataFile()) {
			return nil, f.File.Errorf("its data would overwrite %s, which is not from a figure; "+
				"name another file", spec.DataFile())
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

// replaceable reports whether the file is absent, or is the data of an earlier figure.
func replaceable(dataFile string) bool {
	file, err := os.Open(dataFile)
	if err != nil {
		return errors.Is(err, os.ErrNotExist)
	}
	defer file.Close()
	start, _ := bufio.NewReader(file).Peek(len(figure.DataStart))
	return string(start) == figure.DataStart
}

func (a App) drawFigures(specs []figure.Spec, r summary.Report) error {
	for _, spec := range specs {
		f, err := figure.New(spec, r, a.Catalog.EstimatorNames())
		if err != nil {
			return fmt.Errorf("%s: %w", spec.File, err)
		}
		if err := a.writeFigure(f); err != nil {
			return err
		}
	}
	return nil
}

func (a App) writeFigure(f *figure.Figure) error {
	if err := errors.Join(writeOutput(f.File, f.Write), writeOutput(f.DataFile(), f.WriteData)); err != nil {
		return err
	}
	a.statusf("wrote %s and %s", f.File, f.DataFile())
	for _, text := range f.Remarks() {
		a.sayf("%s: %s", f.File, text)
	}
	return nil
}

// checkThresholdFigure returns the figure, if one is asked for, before any search has begun.
func (b *bench) checkThresholdFigure(f study.Figure, planned threshold.Result) ([]figure.Spec, error) {
	if !f.File.IsSet() {
		return nil, checkNamed(f)
	}
	specs, err := checkFigures([]study.Figure{f}, metric.Table, b.inputs()...)
	if err != nil {
		return nil, err
	}
	planned.Searches = b.searches(metric.Recovery) // The share has no bearing on the layout.
	return specs, figure.CheckThresholds(specs[0], planned, b.Catalog.EstimatorNames())
}

func (a App) drawThresholds(specs []figure.Spec, result threshold.Result) error {
	for _, spec := range specs {
		f, err := figure.NewThresholds(spec, result, a.Catalog.EstimatorNames())
		if err != nil {
			return fmt.Errorf("%s: %w", spec.File, err)
		}
		if err := a.writeFigure(f); err != nil {
			return err
		}
	}
	return nil
}
