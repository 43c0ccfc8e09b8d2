package show

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/study"
)

// CheckFigures refuses, before any work, figures that could not be written. It passes over one that
// the flags left blank.
func CheckFigures(figures []study.Figure, metrics []*metric.Metric, inputs ...string) (specs []figure.Spec, err error) {
	for _, f := range figures {
		if described := f.Described(); described.IsSet() && !f.File.IsSet() {
			return nil, described.Errorf("this describes a figure; name its file with --figure")
		}
		if !f.File.IsSet() {
			continue
		}
		spec, err := figure.NewSpec(f, metrics)
		if err != nil {
			return nil, err
		}
		if err := app.CheckOutput(f.File.Origin, spec.File, inputs...); err != nil {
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

// DrawFigures writes each with its data.
func DrawFigures(a app.App, specs []figure.Spec, r summary.Report) error {
	for _, spec := range specs {
		f, err := figure.New(spec, r, a.Catalog.EstimatorNames())
		if err != nil {
			return fmt.Errorf("%s: %w", spec.File, err)
		}
		if err := WriteFigure(a, f); err != nil {
			return err
		}
	}
	return nil
}

// WriteFigure also says what the figure leaves out.
func WriteFigure(a app.App, f *figure.Figure) error {
	if err := errors.Join(app.WriteOutput(f.File, f.Write), app.WriteOutput(f.DataFile(), f.WriteData)); err != nil {
		return err
	}
	a.Statusf("wrote %s and %s", f.File, f.DataFile())
	for _, text := range f.Remarks() {
		a.Sayf("%s: %s", f.File, text)
	}
	return nil
}
