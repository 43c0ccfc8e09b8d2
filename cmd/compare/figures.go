package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/output/report"
	"github.com/unshuffle/unshuffle/internal/study"
)

func addFigureFlags(flags *pflag.FlagSet) {
	flags.String("figure", "", "draw this `file`: .svg, .pdf or .png, with its data beside it as .csv")
	flags.String("plot", figure.Curve, "`kind` of figure: curve, phase (two parameters) or time (accuracy against time)")
	flags.String("metric", "recovery", "the `metric` to draw")
	flags.String("against", "", "the figure's `parameter`: of the data, of an estimator, or logdet (default: the one with most values)")
	flags.String("lines", "", "`parameters` to draw as lines; the others that vary make panels")
	flags.String("log", "", "`axes` on a log scale: x, y or x,y")
	flags.String("title", "", "`text` above the figure")
}

func figureFromFlags(options map[string]study.Value) ([]study.Figure, error) {
	f := study.Figure{}
	for _, key := range study.FigureKeys {
		if v, ok := options[key]; ok && !options["figure"].IsSet() {
			return nil, v.Errorf("this describes a figure; name its file with --figure")
		} else if ok {
			f[key] = v
		}
	}
	f["file"] = options["figure"]
	if !f["file"].IsSet() {
		return nil, nil
	}
	return []study.Figure{f}, nil
}

// checkFigures refuses, before any work, figures that could not be written.
func checkFigures(figures []study.Figure, inputs ...string) (specs []figure.Spec, err error) {
	for _, f := range figures {
		spec, err := figure.NewSpec(f)
		if err != nil {
			return nil, err
		}
		if err := checkOutput(f["file"].Origin, spec.File, inputs...); err != nil {
			return nil, err
		}
		if !replaceable(spec.DataFile()) {
			return nil, f["file"].Errorf("its data would overwrite %s, which is not from a figure; name another file", spec.DataFile())
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

func replaceable(dataFile string) bool {
	file, err := os.Open(dataFile)
	if err != nil {
		return errors.Is(err, os.ErrNotExist)
	}
	defer file.Close()
	start, _ := bufio.NewReader(file).Peek(len(figure.DataStart))
	return string(start) == figure.DataStart
}

func newFigure(spec figure.Spec, r summary.Report) (*figure.Figure, error) {
	var names []string
	for _, b := range builtins {
		names = slices.Concat(names, builtinEstimators(b.name))
	}
	return figure.New(spec, r, names)
}

func drawFigures(specs []figure.Spec, r summary.Report, remarks io.Writer) error {
	for _, spec := range specs {
		f, err := newFigure(spec, r)
		if err != nil {
			return fmt.Errorf("%s: %w", spec.File, err)
		}
		if err := errors.Join(writeOutput(spec.File, f.Write), writeOutput(spec.DataFile(), f.WriteData)); err != nil {
			return err
		}
		fmt.Fprintf(remarks, "wrote %s and %s\n", spec.File, spec.DataFile())
		for _, text := range f.Remarks() {
			fmt.Fprintf(remarks, "%s: %s\n", spec.File, report.Printable(text))
		}
	}
	return nil
}
