package app

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/study"
)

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
		if err := errors.Join(writeOutput(spec.File, f.Write), writeOutput(spec.DataFile(), f.WriteData)); err != nil {
			return err
		}
		a.sayf("wrote %s and %s", spec.File, spec.DataFile())
		for _, text := range f.Remarks() {
			a.sayf("%s: %s", spec.File, text)
		}
	}
	return nil
}
