package search

import (
	"fmt"

	"github.com/unshuffle/unshuffle/internal/analysis/threshold"
	"github.com/unshuffle/unshuffle/internal/app"
	"github.com/unshuffle/unshuffle/internal/app/bench"
	"github.com/unshuffle/unshuffle/internal/app/show"
	"github.com/unshuffle/unshuffle/internal/metric"
	"github.com/unshuffle/unshuffle/internal/output/figure"
	"github.com/unshuffle/unshuffle/internal/study"
)

// checkFigure returns the figure, if one is asked for, before any search has begun.
func checkFigure(b *bench.Bench, f study.Figure, planned threshold.Result) ([]figure.Spec, error) {
	if !f.File.IsSet() {
		return nil, show.CheckNamed(f)
	}
	specs, err := show.CheckFigures([]study.Figure{f}, metric.Table, b.Inputs()...)
	if err != nil {
		return nil, err
	}
	planned.Searches = searches(b, metric.Recovery) // The share has no bearing on the layout.
	return specs, figure.CheckThresholds(specs[0], planned, b.Catalog.EstimatorNames())
}

func draw(a app.App, specs []figure.Spec, result threshold.Result) error {
	if specs == nil {
		return nil
	}
	f, err := figure.NewThresholds(specs[0], result, a.Catalog.EstimatorNames())
	if err != nil {
		return fmt.Errorf("%s: %w", specs[0].File, err)
	}
	return show.WriteFigure(a, f)
}
